//! What a box keeps a program from. Each attempt is also made with no sandbox, where it must succeed.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::UnixDatagram;
use std::process::Command;

use crate::test_dir::{TestDir, needs};

pub(crate) const MISBEHAVE: &str = include_str!("programs/misbehave.c");

/// Each user, with the flags for each tier: Landlock also as the oldest kernel that is supported has it.
pub(crate) fn in_every_box(test: impl Fn(&TestDir, &str)) {
    for mut dir in TestDir::for_each_user() {
        dir.write("bad.c", MISBEHAVE);
        for tier in dir.tiers() {
            test(&dir, &format!("--sandbox {tier}"));
            if tier == "landlock" {
                dir.environment.push(("JUDGE_LANDLOCK_ABI".into(), "3".into()));
                test(&dir, "--sandbox landlock");
            }
        }
    }
}

/// The program says "blocked" in the box, and "reached" outside.
fn assert_contained(dir: &TestDir, sandbox: &str, attempt: &str, untouched: impl Fn() -> bool) {
    dir.one_test(attempt, "blocked").assert_verdict(&format!("bad.c -p t {sandbox}"), "AC");
    assert!(untouched(), "{attempt} got through {sandbox}");
    dir.one_test(attempt, "reached").assert_verdict("bad.c -p t --sandbox none", "AC");
}

#[test]
fn answers_and_the_users_files_cannot_be_read_or_changed() {
    needs!("gcc");
    in_every_box(|dir, sandbox| {
        assert_contained(dir, sandbox, &format!("read 0 {}", dir.path("t/1.ans").display()), || true);
        for attempt in ["read", "write", "truncate", "chmod", "utime", "xattr", "unlink"] {
            let canary = dir.write("canary", "whole").path("canary");
            std::fs::set_permissions(&canary, std::fs::Permissions::from_mode(0o666)).unwrap();
            let untouched = || {
                canary.metadata().is_ok_and(|file| file.len() == 5 && file.mode() & 0o777 == 0o666 && file.mtime() > 1)
            };
            assert_contained(dir, sandbox, &format!("{attempt} 0 {}", canary.display()), untouched);
        }
    });
}

#[test]
fn there_is_no_network() {
    needs!("gcc");
    in_every_box(|dir, sandbox| {
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        tcp.set_nonblocking(true).and(udp.set_nonblocking(true)).unwrap();
        assert_contained(dir, sandbox, &format!("tcp {}", tcp.local_addr().unwrap().port()), || tcp.accept().is_err());
        assert_contained(dir, sandbox, &format!("udp {}", udp.local_addr().unwrap().port()), || {
            udp.recv(&mut [0]).is_err()
        });
        for attempt in ["unix", "unix-pair"] {
            let path = dir.path(attempt);
            let _ = std::fs::remove_file(&path);
            let listener = UnixDatagram::bind(&path).unwrap();
            listener
                .set_nonblocking(true)
                .and(std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o777)))
                .unwrap();
            assert_contained(dir, sandbox, &format!("{attempt} 0 {}", path.display()), || {
                listener.recv(&mut [0]).is_err()
            });
        }
    });
}

#[test]
fn other_processes_and_the_runner_are_out_of_reach() {
    needs!("gcc");
    in_every_box(|dir, sandbox| {
        let mut sleep = Command::new("sleep");
        sleep.arg("120");
        let mut canary = dir.prepare(sleep).spawn().unwrap();
        for attempt in ["signal", "sigio", "renice", "limit-canary", "limit-runner", "signal-runner", "read-runner"] {
            assert_contained(dir, sandbox, &format!("{attempt} {}", canary.id()), || true);
        }
        canary.kill().and(canary.wait()).unwrap();
    });
}

#[test]
fn memory_cannot_be_hidden_and_no_channel_leads_to_another_run() {
    needs!("gcc");
    in_every_box(|dir, sandbox| {
        for attempt in ["memfd", "shared", "sysv", "keyring", "io-uring", "lock", "fork", "leave-group", "fill"] {
            assert_contained(dir, sandbox, attempt, || true);
        }
        dir.one_test("rewrite-input", "blocked").assert_verdict(&format!("bad.c -p t {sandbox}"), "AC");
    });
}

#[test]
fn nothing_is_left_for_the_next_run_in_the_same_box() {
    needs!("gcc");
    in_every_box(|dir, sandbox| {
        dir.one_test("leftover", "blocked").write("t/2.in", "leftover").write("t/2.ans", "blocked");
        dir.assert_verdict(&format!("bad.c -p t -j 1 {sandbox}"), "AC");
        dir.assert_verdict("bad.c -p t -j 1 --sandbox none", "WA");
    });
}

#[test]
#[cfg(target_arch = "x86_64")]
fn calls_of_other_architectures_are_refused() {
    needs!("gcc");
    in_every_box(|dir, sandbox| {
        dir.one_test("x32", "blocked").assert_verdict(&format!("bad.c -p t {sandbox}"), "AC");
        // A kernel without 32-bit calls ends it too, with another signal.
        let reaches = dir.one_test("i386", "reached").judged("bad.c -p t --sandbox none")["verdict"] == "AC";
        dir.run(&format!("run bad.c -p t {sandbox}")).expect(1, &[if reaches { "SIGSYS" } else { "SIGSEGV" }]);
    });
}

#[test]
fn a_compiler_cannot_read_an_answer() {
    needs!("gcc");
    in_every_box(|dir, sandbox| {
        let answer = dir.one_test("", "42").path("t/1.ans").display().to_string();
        let sources = [
            (
                "include.c",
                format!("#include <stdio.h>\nint main(void) {{ printf(\"%d\",\n#include \"{answer}\"\n); }}"),
            ),
            (
                "incbin.c",
                format!(
                    "#include <stdio.h>\n__asm__(\".data\\nleak: .incbin \\\"{answer}\\\"\\n.byte 0\\n.text\");\nextern char leak[];\nint main(void) {{ puts(leak); }}"
                ),
            ),
            ("embed.rs", format!("fn main() {{ print!(include_str!(\"{answer}\")) }}")),
        ];
        for (name, text) in sources.iter().filter(|(name, _)| dir.user.is_none() || name.ends_with(".c")) {
            // The comment keeps this build apart from those in the other tiers.
            dir.write(name, format!("{text} // {sandbox} {}", dir.environment.len()))
                .assert_verdict(&format!("{name} -p t --sandbox none"), "AC");
            dir.assert_verdict(&format!("{name} -p t {sandbox}"), "CE");
        }
        dir.write("beside.c", "int main(void) { return\n#include \"t/1.ans\"\n; }")
            .assert_verdict(&format!("beside.c -p t {sandbox}"), "CE");
    });
}

#[test]
fn the_environment_is_fixed_and_root_is_left_behind() {
    in_every_box(|dir, sandbox| {
        dir.write(
            "env",
            "#!/bin/sh\nenv | cut -d= -f1 | grep -v -x -e PWD -e SHLVL -e _ | sort\n[ $(id -u) != 0 ] && echo ordinary",
        );
        dir.one_test("", "HOME LANG OMP_NUM_THREADS PATH TMPDIR TZ ordinary")
            .assert_verdict(&format!("env -p t {sandbox}"), "AC");
    });
}

#[test]
fn auto_falls_back_to_landlock_and_then_stops() {
    needs!("gcc");
    let dir = TestDir::new();
    if !dir.tiers().contains(&"landlock") {
        return;
    }
    dir.write("refuse.c", include_str!("programs/no_namespaces.c"))
        .one_test("", "")
        .write("a", "#!/bin/sh\n")
        .compile("refuse.c", "refuse");
    let run = |arguments: &str| {
        let mut command = Command::new(dir.path("refuse"));
        command.args(arguments.replace("judge", crate::test_dir::JUDGE).split(' '));
        crate::test_dir::Said::from(dir.prepare(command).output().unwrap())
    };
    run("judge run a -p t").expect(0, &["sandbox: landlock"]);
    run("landlock judge run a -p t").expect(
        3,
        &[
            "no sandbox can be built",
            "namespaces: cannot create user namespaces",
            "landlock: cannot use Landlock",
            "--sandbox none",
        ],
    );
    run("landlock judge run a -p t --sandbox none").expect(0, &["warning: there is no sandbox", "sandbox: none"]);
}
