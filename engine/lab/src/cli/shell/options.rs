//! redis-cli's options. Of those that say where to connect, only the port can matter.

use resplay_core::Bytes;

use super::words::Word;

const IGNORED: [&str; 10] =
    ["-c", "-e", "-2", "-4", "-6", "--tls", "--insecure", "--no-auth-warning", "--no-raw", "--verbose"];
const IGNORED_WITH_VALUE: [&str; 9] =
    ["-h", "-s", "-t", "-i", "--cacert", "--cacertdir", "--cert", "--key", "--sni"];

/// One run of redis-cli.
#[derive(Default)]
pub struct Invocation {
    /// The arguments of AUTH.
    pub credentials: Vec<Bytes>,
    /// What it sends on connecting, after AUTH.
    pub greeting: Vec<Vec<Bytes>>,
    pub port: Option<u16>,
    pub is_raw: bool,
    /// With `-x`, its input is the last argument of its command.
    pub takes_input: bool,
    /// The file that `--eval` names, or that is its input.
    pub file: Option<String>,
    /// Its command, with `redis-cli` and the options before it that a terminal takes too.
    pub words: Vec<Bytes>,
    /// The commands that are piped into it.
    pub input: Vec<String>,
}

impl Invocation {
    /// Nothing if it only prints its usage or its version.
    pub(super) fn of(mut words: &[Word]) -> Result<Option<Self>, String> {
        let (mut run, mut kept) = (Self::default(), Vec::<Bytes>::new());
        while let [option, rest @ ..] = words
            && option.text().starts_with('-')
        {
            words = rest;
            match option.text() {
                "--help" | "--version" | "-v" => return Ok(None),
                "--raw" => run.is_raw = true,
                "-x" => run.takes_input = true,
                "-3" => run.greeting.push(vec!["HELLO".into(), "3".into()]),
                option if IGNORED.contains(&option) => {}
                option => {
                    let unknown = || format!("redis-cli's `{option}` does not work here");
                    let (value, rest) = rest.split_first().ok_or_else(unknown)?;
                    words = rest;
                    match option {
                        "-a" | "--pass" => run.credentials.push(value.text().into()),
                        "--user" => run.credentials.insert(0, value.text().into()),
                        "-p" => run.port = value.text().parse().ok(),
                        "-n" => run.select(value.value()?),
                        "-u" => run.take_uri(value.text()),
                        "-r" | "--eval" => kept.extend([option.into(), value.value()?]),
                        _ if IGNORED_WITH_VALUE.contains(&option) => {}
                        _ => return Err(unknown()),
                    }
                    if option == "--eval" {
                        run.file = Some(value.text().into());
                    }
                }
            }
        }
        if !kept.is_empty() {
            run.words = [vec!["redis-cli".into()], kept].concat();
        }
        for word in words {
            run.words.push(word.value()?);
        }
        Ok(Some(run))
    }

    fn select(&mut self, database: Bytes) {
        if !database.is_empty() && !database.is("0") {
            self.greeting.push(vec!["SELECT".into(), database]);
        }
    }

    /// `redis://user:password@host:port/database`
    fn take_uri(&mut self, uri: &str) {
        let rest = uri.split_once("://").map_or(uri, |(_, rest)| rest);
        let (credentials, place) = rest.rsplit_once('@').unwrap_or(("", rest));
        self.credentials = credentials.splitn(2, ':').filter(|it| !it.is_empty()).map(Bytes::from).collect();
        let (address, database) = place.split_once('/').unwrap_or((place, ""));
        self.port = address.rsplit_once(':').and_then(|(_, port)| port.parse().ok());
        self.select(database.into());
    }
}
