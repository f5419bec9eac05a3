//! What a run costs, and whether anything piles up over many.

use std::process::{Command, Stdio};
use std::time::Duration;

use judge_model::Tier;
use judge_sandbox::{Ending, Layout, Limits, RunBox, Sandbox};

use crate::bench::{JUDGE, TIERS, Workbench, medians, report, seconds};

const SMALL_PROGRAM: &str = "#include <iostream>\nint main() { long n = 0; std::cin >> n; std::cout << n << '\\n'; }";
/// The least that running it can cost: input from a file, and output thrown away.
const BARE: &str = "#include <fcntl.h>\n#include <stdlib.h>\n#include <sys/wait.h>\n#include <unistd.h>
int main(int c, char **v) { for (int n = atoi(v[1]); n--;) { lseek(0, 0, SEEK_SET); if (!vfork()) execve(v[2], v + 2, v + c), _exit(1); wait(0); } }";
const RUNS: usize = 500;

pub(crate) fn run_cost(bench: &Workbench) {
    bench
        .write("box/small.cpp", SMALL_PROGRAM)
        .write("bare.c", BARE)
        .write("five", "5\n")
        .shell("g++ -O2 -static -o box/small box/small.cpp && gcc -O2 -o bare bare.c");
    let second = Duration::from_secs(1);
    let program = bench.path("box/small").display().to_string();
    let limits = Limits {
        cpu: second,
        wall: second,
        memory: 1 << 28,
        output: 1 << 20,
        stack: 1 << 28,
        data: 1 << 33,
        file_size: 1 << 20,
        tasks: 256,
    };
    let command = judge_sandbox::Command { arguments: vec![program.clone()], environment: Vec::new(), limits };
    let layout = Layout { readable: vec![bench.path("box")], empty: bench.path("box"), ..Layout::default() };
    let bare = || {
        let input = std::fs::File::open(bench.path("five")).expect("the input");
        Command::new(bench.path("bare"))
            .args([&RUNS.to_string(), &program])
            .stdin(input)
            .stdout(Stdio::null())
            .status()
            .expect("the bare loop");
    };
    let boxed = |cell: &mut RunBox| {
        for _ in 0..RUNS {
            let mut output = Vec::new();
            let outcome = cell.run(&command, &mut &b"5\n"[..], &mut output).expect("a run");
            assert!(outcome.ending == Ending::Exited(0) && output == b"5\n");
        }
    };
    for tier in [Tier::Namespaces, Tier::Landlock] {
        let mut cell = Sandbox { tier, runner: JUDGE.into(), landlock_abi: None }
            .open(&layout, &judge_model::Cancel::default())
            .expect("a box");
        let [ratio, bare, boxed] = medians(11, || {
            let [bare, boxed] = [seconds(bare), seconds(|| boxed(&mut cell))].map(|time| time * 1e6 / RUNS as f64);
            [boxed / bare, bare, boxed]
        });
        report(
            &format!("one run, {tier}"),
            format!("{ratio:.2}× bare ({boxed:.0} µs against {bare:.0} µs)"),
            "at most 1.4×",
            ratio <= 1.4,
        );
    }
}

/// The descriptors, processes and resident kilobytes of a process and all that it has started.
fn holdings(pid: u32) -> [u64; 3] {
    let within = |folder: &str| std::fs::read_dir(format!("/proc/{pid}/{folder}")).into_iter().flatten().flatten();
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
    let memory = status
        .lines()
        .find_map(|line| line.strip_prefix("RssAnon:")?.trim().strip_suffix(" kB")?.parse().ok())
        .unwrap_or(0);
    let children: String =
        within("task").map(|task| std::fs::read_to_string(task.path().join("children")).unwrap_or_default()).collect();
    let below = children.split_whitespace().filter_map(|child| child.parse().ok()).map(holdings);
    below.fold([within("fd").count() as u64, 1, memory], |sum, more| std::array::from_fn(|at| sum[at] + more[at]))
}

/// The program counts its inputs, 1 to 100,000, by their values, and sleeps on two of them while it is looked at.
pub(crate) fn leaks(bench: &Workbench) {
    let source = "#include <stdio.h>\n#include <sys/prctl.h>\n#include <unistd.h>
int main(void) { int n; scanf(\"%d\", &n); if (n == 1000 || n == 100000) prctl(PR_SET_NAME, n == 1000 ? \"look-early\" : \"look-late\"), usleep(300000); }";
    bench.write("leak.c", source).write("seeds.c", "#include <stdio.h>\nint main(int c, char **v) { puts(v[1]); }");
    for tier in TIERS {
        let line = format!("exec judge stress leak.c --generator seeds.c --trials 100000 -j 1 --sandbox {tier}");
        let mut judge = bench.command(&line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("the judge");
        // The search may run an input a second time, so each look waits for its own name.
        let mut looks = Vec::<[u64; 3]>::new();
        let awaited = ["look-early\n", "look-late\n"];
        while judge.try_wait().expect("the judge").is_none() {
            let mut names = std::fs::read_dir("/proc")
                .into_iter()
                .flatten()
                .flatten()
                .filter_map(|process| std::fs::read(process.path().join("comm")).ok());
            if names.any(|name| awaited.get(looks.len()).is_some_and(|own| name == own.as_bytes())) {
                looks.push(holdings(judge.id()));
                std::thread::sleep(Duration::from_millis(400));
            }
            std::thread::sleep(Duration::from_millis(60));
        }
        let [early, late] = [looks[0], looks[looks.len() - 1]];
        let figure = format!(
            "descriptors {} → {}, processes {} → {}, memory {} → {} KB",
            early[0], late[0], early[1], late[1], early[2], late[2]
        );
        report(
            &format!("from 1,000 to 100,000 trials, {tier}"),
            figure,
            "no growth",
            looks.len() == 2 && late[..2] == early[..2] && late[2] <= early[2] + 256,
        );
    }
}
