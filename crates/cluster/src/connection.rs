//! Reaches a server, with credentials and TLS as the `nats` command takes them.

use std::fmt::Display;
use std::net::{IpAddr, ToSocketAddrs};
use std::time::Duration;

use async_nats::{Client, ConnectErrorKind, ConnectOptions, ServerAddr, jetstream};
use judge_model::Error;
use tokio::runtime::Runtime;

/// How long the server may take to answer. Longer suits a slower network, and shorter reports a dead server sooner.
pub(crate) const PATIENCE: Duration = Duration::from_secs(4);

pub(crate) struct Connection {
    pub(crate) client: Client,
    pub(crate) jetstream: jetstream::Context,
    /// Without any credentials, for messages.
    pub(crate) address: String,
    pub(crate) runtime: Runtime,
    servers: Vec<ServerAddr>,
}

/// Something that may work if it is tried again.
pub(crate) struct Hiccup(pub(crate) String);

impl<E: Display> From<E> for Hiccup {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

fn misuse(message: String) -> Error {
    Error::usage("cluster", message)
}

fn options(server: &ServerAddr) -> Result<ConnectOptions, Error> {
    let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    let file = |name: &str| {
        variable(name)
            .map(|path| judge_files::read_text(path.as_ref()).map_err(|error| misuse(format!("{name}: {error}"))))
            .transpose()
    };
    let decoded = |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    let mut options = ConnectOptions::new()
        .name("judge")
        .connection_timeout(PATIENCE)
        .ping_interval(Duration::from_secs(5))
        .reconnect_delay_callback(|tries| Duration::from_millis(100 * tries.saturating_sub(1).min(10) as u64));
    let (user, password) = match server.username() {
        Some(user) => (Some(decoded(user)), server.password().map(decoded)),
        None => (variable("NATS_USER").or_else(|| variable("NATS_TOKEN")), variable("NATS_PASSWORD")),
    };
    options = match (user, password) {
        (Some(user), Some(password)) => options.user_and_password(user, password),
        (Some(token), None) => options.token(token),
        (None, _) => options,
    };
    if let Some(credentials) = file("NATS_CREDS")? {
        options = options
            .credentials(&credentials)
            .map_err(|error| misuse(format!("NATS_CREDS names no credentials file: {error}")))?;
    }
    if let Some(seed) = file("NATS_NKEY")? {
        options = options.nkey(seed.split_whitespace().find(|word| word.starts_with("SU")).unwrap_or_default().into());
    }
    if let Some(authority) = variable("NATS_CA") {
        options = options.add_root_certificates(authority.into()).require_tls(true);
    }
    match (variable("NATS_CERT"), variable("NATS_KEY")) {
        (Some(certificate), Some(key)) => {
            Ok(options.add_client_certificate(certificate.into(), key.into()).require_tls(true))
        }
        (None, None) => Ok(options),
        _ => Err(misuse("NATS_CERT and NATS_KEY go together. Set both".into())),
    }
}

/// `address` names the servers in a message.
async fn connect(options: ConnectOptions, servers: &[ServerAddr], address: &str) -> Result<Client, Error> {
    let unreachable = |why: &dyn Display| {
        Error::machine(format!(
            "cannot reach the NATS server at {address}: {why}. Check the address, and that `nats-server -js` runs there"
        ))
    };
    let connected = tokio::time::timeout(2 * PATIENCE, options.connect(servers)).await;
    let error = match connected {
        Ok(Ok(client)) => return Ok(client),
        Ok(Err(error)) => error,
        Err(_) => return Err(unreachable(&"it does not answer")),
    };
    let is_about_certificates = error.to_string().to_lowercase().contains("certificate");
    Err(match error.kind() {
        ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => misuse(format!(
            "the NATS server at {address} refused the credentials. Give them in the address, or in NATS_USER and NATS_PASSWORD, NATS_TOKEN, NATS_NKEY or NATS_CREDS"
        )),
        kind if kind == ConnectErrorKind::Tls || is_about_certificates => misuse(format!(
            "TLS with the NATS server at {address} failed: {error}. Check NATS_CA, NATS_CERT and NATS_KEY"
        )),
        _ => unreachable(&error),
    })
}

impl Connection {
    /// `urls` has commas between the servers of one NATS cluster.
    pub(crate) fn open(urls: &str) -> Result<Self, Error> {
        let parsed: Result<Vec<ServerAddr>, _> = urls.split(',').map(|url| url.trim().parse()).collect();
        let servers = parsed
            .map_err(|error| misuse(format!("--cluster is no NATS address ({error}). Write nats://HOST:PORT")))?;
        let address = format!("{}://{}:{}", servers[0].scheme(), servers[0].host(), servers[0].port());
        let options = options(&servers[0])?;
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
        let runtime = runtime.map_err(|error| Error::machine(format!("cannot start a thread: {error}")))?;

        let client = runtime.block_on(connect(options, &servers, &address))?;
        let mut jetstream = runtime.block_on(async { jetstream::new(client.clone()) });
        jetstream.set_timeout(PATIENCE);
        // As plain JSON, since the answer's fields differ between versions of the server.
        let account: Result<serde_json::Value, _> = runtime.block_on(jetstream.request("INFO", &()));
        let refusal = match account {
            Ok(account) => account.get("error").map(|error| error["description"].to_string()),
            Err(error) => Some(error.to_string()),
        };
        if let Some(why) = refusal {
            return Err(misuse(format!(
                "the NATS server at {address} offers this user no JetStream ({why}). Start it with -js, and check the user's permissions"
            )));
        }
        Ok(Self { client, jetstream, address, runtime, servers })
    }

    /// Refuses a server beyond loopback that lets a stranger in, since whoever gets in can read the tests and forge results.
    pub(crate) fn require_closed(&self) -> Result<(), Error> {
        for server in &self.servers {
            let host = server.host().trim_matches(['[', ']']);
            let mut addresses = (host, server.port()).to_socket_addrs().into_iter().flatten();
            if !addresses.all(|address| address.ip().is_loopback()) && self.admits_strangers(server) {
                return Err(misuse(format!(
                    "the NATS server at {host}:{} asks for no credentials, so anyone who reaches it could read the tests and forge results. Start it with --auth TOKEN, and set NATS_TOKEN here and for each worker",
                    server.port()
                )));
            }
        }
        Ok(())
    }

    /// What a server says of itself is not enough: it may ask for credentials, and still have a user for those without.
    fn admits_strangers(&self, server: &ServerAddr) -> bool {
        let mut options = ConnectOptions::new().name("judge").connection_timeout(PATIENCE);
        if let Some(authority) = std::env::var_os("NATS_CA").filter(|path| !path.is_empty()) {
            options = options.add_root_certificates(authority.into()).require_tls(true);
        }
        let mut bare = server.clone().into_inner();
        let _ = bare.set_username("").and(bare.set_password(None));
        self.within(2 * PATIENCE, async { Ok(options.connect(bare.as_str()).await?) }).is_ok()
    }

    /// Whether it is reached over loopback, but listens beyond that and asks for nothing.
    pub(crate) fn is_exposed(&self) -> bool {
        let info = self.client.server_info();
        let is_local = info.host == "localhost" || info.host.parse::<IpAddr>().is_ok_and(|host| host.is_loopback());
        !is_local && !info.auth_required && !info.tls_required
    }

    /// Waits for work that must end within a time.
    pub(crate) fn within<T>(&self, time: Duration, work: impl Future<Output = Result<T, Hiccup>>) -> Result<T, Hiccup> {
        self.runtime
            .block_on(async { tokio::time::timeout(time, work).await.map_err(|_| "the server does not answer")? })
    }

    pub(crate) fn trouble(&self, Hiccup(why): Hiccup) -> String {
        format!("cannot use the NATS server at {}: {why}", self.address)
    }

    pub(crate) fn is_up(&self) -> bool {
        self.client.connection_state() == async_nats::connection::State::Connected
    }
}
