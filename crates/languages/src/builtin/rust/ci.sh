rustfmt --check judge_driver.rs
