//! Chromium, driven through its DevTools protocol with real keys and clicks.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::test_dir::{TestDir, eventually, is_root};

pub(crate) struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    calls: u64,
    session: Value,
}

impl Browser {
    pub(crate) fn open(dir: &TestDir, page: &str, width: u32) -> Self {
        Self::at(dir, &format!("file://{}", dir.path(page).display()), width)
    }

    /// Each browser has cookies of its own.
    pub(crate) fn at(dir: &TestDir, url: &str, width: u32) -> Self {
        let profile = tempfile::tempdir_in(dir.path("")).unwrap().keep();
        let mut shell = Command::new("sh");
        // The protocol runs on descriptors 3 and 4.
        shell.args(["-c", "exec chromium \"$@\" 3<&0 4>&1 >/dev/null 2>&1", "sh", "--remote-debugging-pipe"]);
        shell.args("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync".split(' '));
        shell.args(is_root().then_some("--no-sandbox")).arg(format!("--user-data-dir={}", profile.display()));
        let mut process = dir.prepare(shell).stdin(Stdio::piped()).spawn().unwrap();
        let mut browser =
            Self { replies: BufReader::new(process.stdout.take().unwrap()), process, calls: 0, session: Value::Null };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].clone();
        browser.session =
            browser.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }))["sessionId"].clone();
        browser.call(
            "Emulation.setDeviceMetricsOverride",
            json!({ "width": width, "height": 700, "deviceScaleFactor": 1, "mobile": false }),
        );
        browser.call("Page.enable", json!({}));
        browser.go(url);
        browser
    }

    fn send(&self, id: u64, method: &str, parameters: &Value) {
        let mut message = json!({ "id": id, "method": method, "params": parameters });
        if !self.session.is_null() {
            message["sessionId"] = self.session.clone();
        }
        self.process.stdin.as_ref().unwrap().write_all(format!("{message}\0").as_bytes()).unwrap();
    }

    /// Whatever a page asks meanwhile is confirmed.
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

    /// The value of some JavaScript, or null if it throws.
    pub(crate) fn value(&mut self, script: &str) -> Value {
        self.call("Runtime.evaluate", json!({ "expression": script, "returnByValue": true }))["result"]["value"].clone()
    }

    #[track_caller]
    pub(crate) fn wait(&mut self, condition: &str) {
        eventually(condition, || (self.value(condition) == true).then_some(()));
    }

    /// The text of each element that a selector finds.
    pub(crate) fn texts(&mut self, selector: &str) -> Vec<String> {
        serde_json::from_value(
            self.value(&format!("[...document.querySelectorAll({selector:?})].map((own) => own.textContent.trim())")),
        )
        .unwrap()
    }

    /// Clicks the first of a selector's elements whose text holds some words.
    #[track_caller]
    pub(crate) fn click(&mut self, selector: &str, words: &str) {
        let place = self.value(&format!(
            "{{ const own = [...document.querySelectorAll({selector:?})].find((own) => own.textContent.includes({words:?})); \
            own.scrollIntoView({{ block: 'center' }}); const box = own.getClientRects()[0]; [box.x + box.width / 2, box.y + box.height / 2] }}"
        ));
        assert!(place[0].is_number(), "no {selector} with {words:?}");
        for kind in ["mousePressed", "mouseReleased"] {
            self.call(
                "Input.dispatchMouseEvent",
                json!({ "type": kind, "x": place[0], "y": place[1], "button": "left", "clickCount": 1 }),
            );
        }
    }

    pub(crate) fn press(&mut self, key: &str) {
        let (code, text) = match key {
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

    /// Presses Tab until the element with the focus matches a selector.
    #[track_caller]
    pub(crate) fn tab_to(&mut self, selector: &str) {
        let reached = (0..60).any(|_| {
            self.press("Tab");
            self.value(&format!("document.activeElement.matches({selector:?})")) == true
        });
        assert!(reached, "Tab never reaches {selector}");
    }

    pub(crate) fn back(&mut self) {
        let here = self.value("location.href");
        self.value("history.back()");
        self.wait(&format!("location.href !== {here}"));
    }

    /// Does something that leads to another page, and waits for that.
    #[track_caller]
    pub(crate) fn leave_by(&mut self, action: impl FnOnce(&mut Self)) {
        self.value("window.isOld = true");
        action(self);
        self.wait("!window.isOld && document.readyState === 'complete'");
    }

    pub(crate) fn reload(&mut self) {
        self.leave_by(|own| drop(own.value("location.reload()")));
    }

    pub(crate) fn go(&mut self, url: &str) {
        self.leave_by(|own| drop(own.call("Page.navigate", json!({ "url": url }))));
    }

    /// Clicks a link or a form's button.
    #[track_caller]
    pub(crate) fn follow(&mut self, selector: &str, words: &str) {
        self.leave_by(|own| own.click(selector, words));
    }

    /// Waits until the text of one of a selector's elements holds some words.
    #[track_caller]
    pub(crate) fn see(&mut self, selector: &str, words: &str) {
        let condition = format!(
            "[...document.querySelectorAll({selector:?})].some((own) => own.textContent.replace(/\\s+/g, ' ').includes({words:?}))"
        );
        self.wait(&condition);
    }

    /// Replaces a field's text, as pasting does.
    pub(crate) fn fill(&mut self, selector: &str, text: &str) {
        self.value(&format!("{{ const own = document.querySelector({selector:?}); own.focus(); own.select() }}"));
        self.call("Input.insertText", json!({ "text": text }));
    }

    pub(crate) fn choose_file(&mut self, selector: &str, file: &std::path::Path) {
        let field =
            self.call("Runtime.evaluate", json!({ "expression": format!("document.querySelector({selector:?})") }));
        self.call("DOM.setFileInputFiles", json!({ "objectId": field["result"]["objectId"], "files": [file] }));
    }

    #[track_caller]
    pub(crate) fn assert_no_sideways_scrolling(&mut self) {
        assert_eq!(self.value("document.documentElement.scrollWidth <= innerWidth"), true);
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        if std::thread::panicking() && self.process.try_wait().is_ok_and(|status| status.is_none()) {
            eprintln!("the page said: {}", self.value("document.body.innerText"));
        }
        // It ends when its pipe closes.
        drop(self.process.stdin.take());
        let _ = self.process.wait();
    }
}
