//! HTTPS, with the manual's configuration of Caddy.

use std::net::TcpListener;
use std::process::Command;

use super::{Site, course};
use crate::class::RIGHT;
use crate::process::Process;
use crate::test_dir::{Said, TestDir, eventually, needs, repository};

/// A server whose address is that of a proxy in front of it.
pub(super) fn behind_proxy<'a>(dir: &'a TestDir, flags: &str) -> (Site<'a>, Process<'a>) {
    let ports = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [outer, inner] = ports.map(|socket| socket.local_addr().unwrap().port());
    let url = format!("https://localhost:{outer}");
    let site = Site::start(dir, &format!("{flags} --port {inner} --url {url}"));
    let manual = std::fs::read_to_string(repository("docs/serving.md")).unwrap();
    let block = manual.split("```caddyfile\n").nth(1).unwrap().split("```").next().unwrap();
    let block = block.replace("judge.example.edu", &url).replace("8080", &inner.to_string());
    // With a certificate of its own making, on loopback only, and with no trace outside the folder.
    let local =
        "{\nadmin off\ndefault_bind 127.0.0.1\nlocal_certs\nskip_install_trust\nauto_https disable_redirects\n}\n";
    dir.write("Caddyfile", format!("{local}{block}"));
    let mut caddy = dir.prepare(Command::new("caddy"));
    caddy.arg("run").env("XDG_DATA_HOME", dir.path("data"));
    let proxy = Process::start(dir, "caddy", caddy);
    eventually("the proxy", || (curl(dir, &url).code == 0).then_some(()));
    (site, proxy)
}

fn curl(dir: &TestDir, arguments: &str) -> Said {
    let mut curl = dir.prepare(Command::new("curl"));
    let common = "-sSLi4 --noproxy * -b jar -c jar --cacert data/caddy/pki/authorities/local/root.crt";
    Said::from(curl.args(common.split(' ')).args(arguments.split(' ')).output().unwrap())
}

#[test]
fn it_works_behind_a_proxy() {
    needs!("caddy", "curl");
    let dir = course("");
    dir.write("a.sh", RIGHT);
    let (site, _proxy) = behind_proxy(&dir, "--roster roster.csv");
    let url = &site.url;
    curl(&dir, &site.link("Ann")).expect(0, &["; Secure", "Ann", "Problems"]);
    curl(&dir, &format!("-H Origin:{url} -F file=@a.sh {url}/problems/echo")).expect(0, &["/attempts/1", "handed in"]);
}
