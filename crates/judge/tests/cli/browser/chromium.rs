//! Chromium, through its DevTools protocol.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use super::{Driver, HEIGHT};
use crate::test_dir::{TestDir, is_root};

pub(super) struct Chromium {
    process: Child,
    replies: BufReader<ChildStdout>,
    calls: u64,
    session: Value,
}

impl Chromium {
    pub(super) fn start(dir: &TestDir, profile: &Path, width: u32) -> Self {
        let mut shell = Command::new("sh");
        // The protocol runs on descriptors 3 and 4.
        shell.args(["-c", "exec chromium \"$@\" 3<&0 4>&1 >/dev/null 2>&1", "sh", "--remote-debugging-pipe"]);
        shell.args("--headless --disable-gpu --disable-quic --no-first-run --ignore-certificate-errors".split(' '));
        shell.args("--disable-background-networking --disable-component-update --disable-sync".split(' '));
        shell.args(is_root().then_some("--no-sandbox")).arg(format!("--user-data-dir={}", profile.display()));
        let mut process = dir.prepare(shell).stdin(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut own = Self { replies, process, calls: 0, session: Value::Null };
        let target = own.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].clone();
        own.session =
            own.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }))["sessionId"].clone();
        own.call(
            "Emulation.setDeviceMetricsOverride",
            json!({ "width": width, "height": HEIGHT, "deviceScaleFactor": 1, "mobile": false }),
        );
        own.call("Page.enable", json!({}));
        own
    }

    fn send(&self, id: u64, method: &str, parameters: &Value) {
        let mut message = json!({ "id": id, "method": method, "params": parameters });
        if !self.session.is_null() {
            message["sessionId"] = self.session.clone();
        }
        self.process.stdin.as_ref().unwrap().write_all(format!("{message}\0").as_bytes()).unwrap();
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        self.send(self.calls, method, &parameters);
        loop {
            let mut bytes = Vec::new();
            assert!(self.replies.read_until(0, &mut bytes).unwrap() > 0, "Chromium ended during {method}");
            let reply: Value = serde_json::from_slice(&bytes[..bytes.len() - 1]).unwrap();
            if reply["method"] == "Page.javascriptDialogOpening" {
                self.send(0, "Page.handleJavaScriptDialog", &json!({ "accept": true }));
            }
            if reply["id"] == self.calls {
                return reply["result"].clone();
            }
        }
    }
}

impl Driver for Chromium {
    fn is_alive(&mut self) -> bool {
        self.process.try_wait().is_ok_and(|status| status.is_none())
    }

    fn evaluate(&mut self, script: &str) -> Value {
        self.call("Runtime.evaluate", json!({ "expression": script, "returnByValue": true }))["result"]["value"].clone()
    }

    fn navigate(&mut self, url: &str) {
        self.call("Page.navigate", json!({ "url": url }));
    }

    fn click_at(&mut self, x: i64, y: i64) {
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    fn press(&mut self, key: &str) {
        let (code, text) = match key {
            "Backspace" => (8, ""),
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            "Escape" => (27, ""),
            "ArrowDown" => (40, ""),
            letter => (0, letter),
        };
        self.call(
            "Input.dispatchKeyEvent",
            json!({ "type": "keyDown", "key": key, "windowsVirtualKeyCode": code, "text": text }),
        );
        self.call("Input.dispatchKeyEvent", json!({ "type": "keyUp", "key": key, "windowsVirtualKeyCode": code }));
    }

    fn insert(&mut self, text: &str) {
        self.call("Input.insertText", json!({ "text": text }));
    }

    fn choose_file(&mut self, field: &str, file: &Path) {
        let field = self.call("Runtime.evaluate", json!({ "expression": field }));
        self.call("DOM.setFileInputFiles", json!({ "objectId": field["result"]["objectId"], "files": [file] }));
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // It ends when its pipe closes.
        drop(self.process.stdin.take());
        let _ = self.process.wait();
    }
}
