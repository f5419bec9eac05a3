//! A browser, driven with real keys and clicks.

mod chromium;
mod firefox;

use std::path::Path;

use serde_json::Value;

use crate::test_dir::{TestDir, eventually, repository};

const HEIGHT: u32 = 700;
/// Where `.ci/run` installs it.
const AXE: &str = "target/linters/node_modules/axe-core/axe.min.js";

/// What each make of browser does in its own way. Whatever a page asks meanwhile is confirmed.
trait Driver {
    fn is_alive(&mut self) -> bool;
    /// The value of some JavaScript, or null if it throws.
    fn evaluate(&mut self, script: &str) -> Value;
    fn navigate(&mut self, url: &str);
    fn click_at(&mut self, x: i64, y: i64);
    fn press(&mut self, key: &str);
    /// Puts text in the field that has the focus.
    fn insert(&mut self, text: &str);
    /// `field` is JavaScript that finds the element.
    fn choose_file(&mut self, field: &str, file: &Path);
}

#[derive(Clone, Copy)]
pub(crate) enum Make {
    Chromium,
    Firefox,
}

impl Make {
    /// Each browser has cookies of its own.
    pub(crate) fn at(self, dir: &TestDir, url: &str, width: u32) -> Browser {
        let profile = tempfile::tempdir_in(dir.path("")).unwrap().keep();
        let driver: Box<dyn Driver> = match self {
            Self::Chromium => Box::new(chromium::Chromium::start(dir, &profile, width)),
            Self::Firefox => Box::new(firefox::Firefox::start(dir, &profile, width)),
        };
        let mut browser = Browser { driver };
        browser.go(url);
        browser
    }
}

pub(crate) struct Browser {
    driver: Box<dyn Driver>,
}

impl Browser {
    pub(crate) fn open(dir: &TestDir, page: &str, width: u32) -> Self {
        Self::at(dir, &format!("file://{}", dir.path(page).display()), width)
    }

    pub(crate) fn at(dir: &TestDir, url: &str, width: u32) -> Self {
        Make::Chromium.at(dir, url, width)
    }

    /// The value of some JavaScript, or null if it throws.
    pub(crate) fn value(&mut self, script: &str) -> Value {
        self.driver.evaluate(script)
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
        self.click_within(selector, words, "box.width / 2");
    }

    /// Clicks the number of the line of code that holds some words.
    #[track_caller]
    pub(crate) fn click_line_number(&mut self, words: &str) {
        self.click_within(".line", words, "10");
    }

    #[track_caller]
    fn click_within(&mut self, selector: &str, words: &str, from_left: &str) {
        let place = self.value(&format!(
            "{{ const own = [...document.querySelectorAll({selector:?})].find((own) => own.textContent.includes({words:?})); \
            own.scrollIntoView({{ block: 'center' }}); const box = own.getClientRects()[0]; \
            [box.x + {from_left}, box.y + box.height / 2].map(Math.round) }}"
        ));
        let Some((x, y)) = place[0].as_i64().zip(place[1].as_i64()) else { panic!("no {selector} with {words:?}") };
        self.driver.click_at(x, y);
    }

    pub(crate) fn press(&mut self, key: &str) {
        self.driver.press(key);
    }

    /// Presses the key of each letter.
    pub(crate) fn type_keys(&mut self, text: &str) {
        text.chars().for_each(|letter| self.press(&letter.to_string()));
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
        self.leave_by(|own| own.driver.navigate(url));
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
        self.driver.insert(text);
    }

    pub(crate) fn choose_file(&mut self, selector: &str, file: &Path) {
        self.driver.choose_file(&format!("document.querySelector({selector:?})"), file);
    }

    #[track_caller]
    pub(crate) fn assert_no_sideways_scrolling(&mut self) {
        let beyond =
            "[...document.querySelectorAll('*')].findLast((own) => own.getBoundingClientRect().right > innerWidth)";
        let fits = self.value("document.documentElement.scrollWidth <= innerWidth");
        assert_eq!(fits, true, "{}", self.value(&format!("{beyond}.outerHTML")));
    }

    /// The page fits its window, and axe-core finds nothing serious on it.
    #[track_caller]
    pub(crate) fn assert_accessible(&mut self) {
        self.assert_no_sideways_scrolling();
        let Ok(axe) = std::fs::read_to_string(repository(AXE)) else {
            return assert!(std::env::var_os("CI").is_none(), "{AXE} is missing");
        };
        self.value(&format!(
            "{axe}; window.faults = null; axe.run().then((found) => window.faults = found.violations \
            .filter((own) => ['serious', 'critical'].includes(own.impact)) \
            .flatMap((own) => own.nodes.map((node) => `${{own.id}}: ${{node.html}} ${{node.failureSummary}}`))); 0"
        ));
        self.wait("Array.isArray(window.faults)");
        assert_eq!(self.value("window.faults"), Value::Array(Vec::new()), "{}", self.value("location.href"));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        if std::thread::panicking() && self.driver.is_alive() {
            eprintln!("the page said: {}", self.value("document.body.innerText"));
        }
    }
}
