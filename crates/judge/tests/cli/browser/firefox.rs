//! Firefox, through WebDriver BiDi.

use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};
use tungstenite::WebSocket;
use tungstenite::stream::MaybeTlsStream;

use super::{Driver, HEIGHT};
use crate::test_dir::{TestDir, eventually};

/// It looks up no name, so it reaches nothing but this machine.
const PREFERENCES: &str = "user_pref('network.dns.disabled', true);\nuser_pref('network.proxy.type', 0);\n";

pub(super) struct Firefox {
    process: Child,
    socket: WebSocket<MaybeTlsStream<TcpStream>>,
    calls: u64,
    tab: Value,
}

impl Firefox {
    pub(super) fn start(dir: &TestDir, profile: &Path, width: u32) -> Self {
        std::fs::write(profile.join("user.js"), PREFERENCES).unwrap();
        let mut command = dir.prepare(Command::new("firefox-esr"));
        command.args(["--headless", "--no-remote", "--remote-debugging-port", "0", "--profile"]).arg(profile);
        let process = command.env("HOME", profile).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let address: Value = eventually("Firefox's port", || {
            serde_json::from_slice(&std::fs::read(profile.join("WebDriverBiDiServer.json")).ok()?).ok()
        });
        let (socket, _) = tungstenite::connect(format!("ws://127.0.0.1:{}/session", address["ws_port"])).unwrap();
        let mut own = Self { process, socket, calls: 0, tab: Value::Null };
        let wishes = json!({ "acceptInsecureCerts": true, "unhandledPromptBehavior": { "default": "accept" } });
        own.call("session.new", json!({ "capabilities": { "alwaysMatch": wishes } }));
        own.tab = own.call("browsingContext.create", json!({ "type": "tab" }))["context"].clone();
        let viewport = json!({ "width": width, "height": HEIGHT });
        own.call("browsingContext.setViewport", json!({ "context": own.tab, "viewport": viewport }));
        own
    }

    /// Null if it fails, as a script does while its page is being left.
    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let message = json!({ "id": self.calls, "method": method, "params": parameters });
        self.socket.send(message.to_string().into()).unwrap();
        loop {
            let reply: Value = serde_json::from_slice(&self.socket.read().unwrap().into_data()).unwrap_or_default();
            if reply["id"] == self.calls {
                return reply["result"].clone();
            }
        }
    }

    fn remote_value(&mut self, script: &str) -> Value {
        let request = json!({ "expression": script, "target": { "context": self.tab }, "awaitPromise": false });
        self.call("script.evaluate", request)["result"].clone()
    }

    fn perform(&mut self, kind: &str, actions: Value) {
        let source = json!({ "type": kind, "id": kind, "actions": actions });
        self.call("input.performActions", json!({ "context": self.tab, "actions": [source] }));
    }
}

/// BiDi wraps each value with its type.
fn unwrapped(remote: &Value) -> Value {
    match &remote["value"] {
        Value::Array(items) => items.iter().map(unwrapped).collect(),
        value => value.clone(),
    }
}

impl Driver for Firefox {
    fn is_alive(&mut self) -> bool {
        self.process.try_wait().is_ok_and(|status| status.is_none())
    }

    fn evaluate(&mut self, script: &str) -> Value {
        unwrapped(&self.remote_value(script))
    }

    fn navigate(&mut self, url: &str) {
        self.call("browsingContext.navigate", json!({ "context": self.tab, "url": url }));
    }

    fn click_at(&mut self, x: i64, y: i64) {
        let [down, up] = ["pointerDown", "pointerUp"].map(|kind| json!({ "type": kind, "button": 0 }));
        self.perform("pointer", json!([{ "type": "pointerMove", "x": x, "y": y }, down, up]));
    }

    fn press(&mut self, key: &str) {
        let value = match key {
            "Backspace" => "\u{e003}",
            "Tab" => "\u{e004}",
            "Enter" => "\u{e006}",
            "Escape" => "\u{e00c}",
            "ArrowDown" => "\u{e015}",
            letter => letter,
        };
        self.perform("key", ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": value })).into());
    }

    fn insert(&mut self, text: &str) {
        self.evaluate(&format!("document.execCommand('insertText', false, {})", json!(text)));
    }

    fn choose_file(&mut self, field: &str, file: &Path) {
        let element = json!({ "sharedId": self.remote_value(field)["sharedId"] });
        self.call("input.setFiles", json!({ "context": self.tab, "element": element, "files": [file] }));
    }
}

impl Drop for Firefox {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
