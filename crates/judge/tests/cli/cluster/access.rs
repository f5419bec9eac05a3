//! Who may join a cluster, and what a job may ask of a worker.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;

use serde_json::{Value, json};

use super::{Server, class};
use crate::class::rows;
use crate::test_dir::{Said, TestDir, eventually, needs};

/// Enough of the NATS protocol to stand in for a judge of another kind, on the test's own server.
struct Peer(BufReader<TcpStream>);

impl Peer {
    fn connect(server: &Server<'_>, subject: &str) -> Self {
        let mut peer = Self(BufReader::new(TcpStream::connect(format!("127.0.0.1:{}", server.port)).unwrap()));
        peer.0.get_ref().set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
        peer.send(&format!("CONNECT {{\"verbose\":false,\"headers\":true}}\r\nSUB {subject} 1\r\nPING\r\n"));
        while !peer.line().starts_with("PONG") {}
        peer
    }

    fn send(&mut self, text: &str) {
        self.0.get_mut().write_all(text.as_bytes()).unwrap();
    }

    fn line(&mut self) -> String {
        // The server's pings would keep a test waiting for ever.
        for _ in 0..2 {
            let mut line = String::new();
            assert!(self.0.read_line(&mut line).unwrap() > 0);
            if !line.starts_with("PING") {
                return line;
            }
            self.send("PONG\r\n");
        }
        panic!("nothing came but pings");
    }

    fn publish(&mut self, subject: &str, body: &Value) {
        self.send(&format!("PUB {subject} {}\r\n{body}\r\n", body.to_string().len()));
    }

    /// Makes a request of JetStream, and waits until it is done.
    fn request(&mut self, subject: &str, body: &str) {
        self.send(&format!("SUB done 2\r\nPUB {subject} done {}\r\n{body}\r\n", body.len()));
        while !self.line().starts_with("MSG done") {}
    }

    /// A worker's answer. The call is repeated as a grader's is, since it may reach the server before the worker listens.
    fn call(&mut self) -> Value {
        eventually("a worker's answer", || {
            self.send("PUB judge.call judge.answer 2\r\n{}\r\nPING\r\n");
            let mut heard = std::iter::repeat_with(|| self.line()).take_while(|line| !line.starts_with("PONG"));
            heard.find(|line| line.contains("abilities")).map(|line| line.parse().unwrap())
        })
    }

    /// The subject, the subject to reply to, and the body of the next message.
    fn next(&mut self) -> (String, String, Value) {
        loop {
            if let ["MSG", subject, _, reply, _] = self.line().split_whitespace().collect::<Vec<_>>()[..] {
                return (subject.into(), reply.into(), serde_json::from_str(&self.line()).unwrap());
            }
        }
    }
}

#[test]
fn a_server_that_is_not_there_or_not_fit_is_named() {
    let dir = class(1, 0.0);
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    for command in ["worker", "grade class"] {
        dir.run(&format!("{command} --cluster nats://127.0.0.1:{port}"))
            .expect(3, &["cannot reach the NATS server", &port.to_string()]);
        dir.run(&format!("{command} --cluster http://127.0.0.1:{port}")).expect(2, &["nats://HOST:PORT"]);
    }
    let Some(server) = Server::with(&dir, "-p -1") else { return };
    server.grade("out", "").finish().expect(2, &["no JetStream", "-js"]);
}

#[test]
fn credentials_come_from_the_address_or_the_environment_and_are_never_printed() {
    let mut dir = class(1, 0.0);
    dir.environment = vec![("NATS_USER".into(), "ta".into()), ("NATS_PASSWORD".into(), "p@ss".into())];
    let Some(server) = Server::with(&dir, "-js -p -1 --user ta --pass p@ss") else { return };
    let _worker = server.worker("one");
    let grade =
        |password: &str| dir.run(&format!("grade class --cluster nats://ta:{password}@127.0.0.1:{}", server.port));
    grade("p%40ss").expect(0, &[]);
    assert!(!grade("guess").expect(2, &["refused the credentials"]).err.contains("guess"));
}

#[test]
fn tls_checks_both_sides() {
    needs!("openssl");
    let mut dir = class(1, 0.0);
    for arguments in [
        "-subj /CN=ca -keyout ca.key -out ca.pem",
        "-subj /CN=own -keyout own.key -out own.pem -CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    ] {
        let mut openssl = Command::new("openssl");
        openssl.args("req -x509 -newkey rsa:2048 -nodes".split(' ')).args(arguments.split(' '));
        Said::from(dir.prepare(openssl).output().unwrap()).expect(0, &[]);
    }
    dir.environment = [("NATS_CA", "ca.pem"), ("NATS_CERT", "own.pem"), ("NATS_KEY", "own.key")]
        .map(|(name, file)| (name.into(), file.into()))
        .into();
    let Some(server) =
        Server::with(&dir, "-js -p -1 --tlsverify --tlscert own.pem --tlskey own.key --tlscacert ca.pem")
    else {
        return;
    };
    let _worker = server.worker("one");
    server.grade("out", "").finish().expect(0, &[]);
    let mut stranger = dir.command(&format!("grade class --cluster {}", server.url()));
    Said::from(stranger.env_remove("NATS_CA").output().unwrap()).expect(2, &["TLS", "NATS_CA"]);
}

#[test(slow)]
fn missing_workers_languages_and_settings_are_named() {
    needs!("gcc");
    let dir = class(1, 0.0);
    let Some(server) = Server::start(&dir) else { return };
    server.grade("out", "").finish().expect(3, &["no worker", "judge worker --cluster"]);
    let _worker = server.worker("one");
    let said =
        dir.write("class/z.c", "int main(void) {}").run(&format!("grade class --cluster {} --json", server.url()));
    assert_eq!(
        rows(&said.expect(3, &["no worker has c"]).json()["submissions"], &["verdict", "worker"]),
        ["WA one", "JE null"]
    );
    dir.write("judge.toml", dir.read("judge.toml") + "\n[languages.script]\nenv = { A = 'b' }\n");
    server.grade("out", "").finish().expect(3, &["worker one has other settings for script"]);
}

#[test]
fn a_worker_of_another_format_is_named() {
    let dir = class(1, 0.0);
    let Some(server) = Server::start(&dir) else { return };
    let mut peer = Peer::connect(&server, "judge.call");
    let grader = server.grade("out", "");
    let (_, reply, _) = peer.next();
    peer.publish(
        &reply,
        &json!({ "sender": { "name": "lab-9", "format": 99, "version": "9.0.0" }, "body": "unheard of" }),
    );
    grader.finish().expect(3, &["lab-9 runs judge 9.0.0 with format 99"]);
}

/// Grades with a job that the test has changed. It answers in the name of a worker that is not there until then.
fn meddled(dir: &TestDir, meddle: impl FnOnce(&mut Peer, &str, &mut Value)) -> Option<Said> {
    let server = Server::start(dir)?;
    let worker = server.worker("one");
    let mut peer = Peer::connect(&server, "judge.>");
    let presence = peer.call();
    drop(worker);
    let grader = server.grade("out", "");
    let (subject, mut parcel) = loop {
        match peer.next() {
            (subject, reply, _) if subject == "judge.call" => peer.publish(&reply, &presence),
            (subject, _, parcel) => break (subject, parcel),
        }
    };
    let depot = subject.split('.').nth(2)?;
    meddle(&mut peer, depot, &mut parcel["content"]["inline"]["source"]["files"]);
    peer.request(&subject, &parcel.to_string());
    peer.request(&format!("$JS.API.STREAM.MSG.DELETE.{depot}"), r#"{"seq":1}"#);
    let _worker = server.worker("one");
    Some(grader.finish())
}

#[test]
fn a_job_cannot_name_a_path_outside_its_program() {
    let dir = class(1, 0.0);
    let canary = dir.path("canary");
    let Some(said) = meddled(&dir, |_, _, files| files[canary.to_str().unwrap()] = files["s0.sh"].clone()) else {
        return;
    };
    assert!(
        said.expect(3, &["is not inside a program"]).json()["submissions"][0]["verdict"] == "JE" && !canary.exists()
    );
}

#[test]
fn content_that_does_not_match_its_hash_is_never_judged() {
    let dir = class(1, 0.0);
    let forge = |peer: &mut Peer, depot: &str, files: &mut Value| {
        let link = json!({ "bucket": depot, "name": files["s0.sh"] });
        let object = json!({ "name": "forged", "bucket": depot, "nuid": "n", "size": 0, "chunks": 0, "options": { "link": link } });
        // The subject ends with the object's name in Base64.
        peer.request(&format!("$O.{depot}.M.Zm9yZ2Vk"), &object.to_string());
        files["s0.sh"] = "forged".into();
    };
    let Some(said) = meddled(&dir, forge) else { return };
    assert_eq!(said.expect(3, &["does not match its hash"]).json()["submissions"][0]["verdict"], "JE");
}

#[test]
fn no_class_goes_to_a_server_beyond_loopback_that_asks_for_no_credentials() {
    let dir = class(1, 0.0);
    // The server is on loopback. This address leads there, and is no loopback address.
    let beyond = |server: &Server<'_>| format!("0.0.0.0:{}", server.port);
    let Some(open) = Server::start(&dir) else { return };
    for command in ["grade class", "serve --port 0"] {
        dir.run(&format!("{command} --cluster nats://{}", beyond(&open)))
            .expect(2, &["asks for no credentials", "--auth"]);
    }
    assert_eq!(open.streams(), 0);
    drop(open);
    let closed = Server::with(&dir, "-js -p -1 --auth sesame").unwrap();
    let flag = format!("--cluster nats://sesame@{}", beyond(&closed));
    let _worker = closed.worker_with("worker", &format!("{flag} --languages script"));
    dir.run(&format!("grade class {flag}")).expect(0, &[]);
}
