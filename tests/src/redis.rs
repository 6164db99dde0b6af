//! A real Redis 8.8 of one's own, and connections to it.
//!
//! `Redis::start()?.connect()?.call(&["PING"])?` gives `+PONG\r\n`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use resplay_core::{Stop, encode_request};
use resplay_lab::resp::{Frame, ReadError};
use tempfile::TempDir;

/// Long enough for a machine under heavy load. Nothing waits for it when all is well.
pub const TIMEOUT: Duration = Duration::from_secs(60);
/// The cap is on address space, in KB, because `maxmemory` would show in replies and does not bound scripts.
const LAUNCH: &str = r#"ulimit -v 2000000 2>/dev/null; exec redis-server "$@" 2>&1"#;
const LAUNCH_ATTEMPTS: usize = 5;
const CONFIGURATION: &str = "./redis.conf";
const SIGKILL: i32 = 9;

/// Runs with its default settings, on a free loopback port and in a folder of its own, until it is dropped.
pub struct Redis {
    process: Process,
    folder: TempDir,
}

impl Redis {
    pub fn start() -> io::Result<Self> {
        Self::start_with(&[])
    }

    pub fn start_with(settings: &[(String, String)]) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("resplay-redis-").tempdir()?;
        add_settings(folder.path(), settings)?;
        Ok(Self { process: Process::launch(folder.path())?, folder })
    }

    /// Adds to its configuration file, for its next start.
    pub fn remember(&self, settings: &[(String, String)]) -> io::Result<()> {
        add_settings(self.folder.path(), settings)
    }

    /// No test can cut the power, so that is a kill, after which the system still writes all that it was given.
    pub fn stop(&mut self, how: Stop) -> io::Result<()> {
        let child = &mut self.process.child;
        match how {
            Stop::Shutdown => {
                _ = Command::new("sh").args(["-c", &format!("kill {}", child.id())]).status()?
            }
            Stop::Kill | Stop::PowerCut => child.kill()?,
        }
        child.wait().map(drop)
    }

    pub fn port(&self) -> u16 {
        self.process.port
    }

    pub fn connect(&self) -> io::Result<Connection> {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port()))?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(TIMEOUT))?;
        stream.set_write_timeout(Some(TIMEOUT))?;
        Ok(Connection { stream, unread: Vec::new() })
    }

    /// After SHUTDOWN or [`Self::stop`]: waits for the process to end, and starts another from what it saved.
    pub fn start_again(&mut self) -> io::Result<()> {
        let status = self.process.child.wait()?;
        if !status.success() && status.signal() != Some(SIGKILL) {
            return Err(io::Error::other(format!("redis-server crashed ({status})")));
        }
        self.process = Process::launch(self.folder.path())?;
        Ok(())
    }
}

fn add_settings(folder: &Path, settings: &[(String, String)]) -> io::Result<()> {
    let mut file = File::options().create(true).append(true).open(folder.join(CONFIGURATION))?;
    let line = |(name, value): &(String, String)| match &**value {
        "" => format!("{name} \"\"\n"),
        _ => format!("{name} {value}\n"),
    };
    file.write_all(settings.iter().map(line).collect::<String>().as_bytes())
}

struct Process {
    child: Child,
    port: u16,
}

impl Process {
    /// Another program may take the port between our finding it free and Redis binding it.
    fn launch(folder: &Path) -> io::Result<Self> {
        let mut log = String::new();
        for _ in 0..LAUNCH_ATTEMPTS {
            let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
            let arguments = ["-c", LAUNCH, "sh"];
            let child = Command::new("sh")
                .args(arguments)
                .arg(CONFIGURATION)
                .args(["--bind", "127.0.0.1", "--port", &port.to_string()])
                .current_dir(folder)
                .stdin(Stdio::null())
                .stdout(Stdio::piped())
                .spawn()?;
            let mut process = Self { child, port };
            log = process.log_until_ready();
            if log.contains("Ready to accept") && log.contains("version=8.8.") {
                return Ok(process);
            }
            if !log.contains("Address already in use") {
                break;
            }
        }
        Err(io::Error::other(format!("this needs redis-server 8.8 on PATH, and starting it gave:\n{log}")))
    }

    fn log_until_ready(&mut self) -> String {
        let (sender, lines) = mpsc::channel();
        let output = BufReader::new(self.child.stdout.take().expect("the output is piped"));
        // It reads to the end, or Redis would stall on a full pipe.
        thread::spawn(move || {
            output.split(b'\n').map_while(Result::ok).for_each(|line| drop(sender.send(line)))
        });
        let mut log = String::new();
        while !log.contains("Ready to accept")
            && let Ok(line) = lines.recv_timeout(TIMEOUT)
        {
            log.extend([&*String::from_utf8_lossy(&line), "\n"]);
        }
        log
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Every read gives up after [`TIMEOUT`].
pub struct Connection {
    stream: TcpStream,
    unread: Vec<u8>,
}

impl Connection {
    /// Sends a command, and returns the next frame as RESP.
    pub fn call<Word: AsRef<[u8]>>(&mut self, command: &[Word]) -> io::Result<Vec<u8>> {
        self.send(command)?;
        self.read_frame()
    }

    pub fn send<Word: AsRef<[u8]>>(&mut self, command: &[Word]) -> io::Result<()> {
        self.send_bytes(&encode_request(command))
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.stream.write_all(bytes)
    }

    /// Fails with [`ErrorKind::UnexpectedEof`] if the server has closed the connection.
    pub fn read_frame(&mut self) -> io::Result<Vec<u8>> {
        loop {
            match Frame::read(&mut &self.unread[..]).map(|frame| frame.bytes.len()) {
                Ok(length) => return Ok(self.unread.drain(..length).collect()),
                Err(ReadError::Incomplete) if self.receive()? => {}
                Err(ReadError::Incomplete) => return Err(ErrorKind::UnexpectedEof.into()),
                Err(error) => return Err(io::Error::other(error)),
            }
        }
    }

    /// After SYNC: reads past the snapshot, which is a bulk string with no line end after it.
    pub fn skip_snapshot(&mut self) -> io::Result<()> {
        loop {
            // Empty lines keep the connection alive until the snapshot is ready.
            let mut rest = self.unread.trim_ascii_start();
            let mut header = String::new();
            rest.read_line(&mut header)?;
            let length =
                header.strip_prefix('$').and_then(|length| length.strip_suffix("\r\n")?.parse().ok());
            if let Some(after) = length.and_then(|length: usize| rest.get(length..)) {
                self.unread = after.to_vec();
                return Ok(());
            }
            if !self.receive()? {
                return Err(ErrorKind::UnexpectedEof.into());
            }
        }
    }

    /// Stops sending, and returns all that the server says before it lets go of the connection.
    pub fn finish(mut self) -> io::Result<Vec<u8>> {
        // This fails if the server has hung up first, which is as good.
        let _ = self.stream.shutdown(Shutdown::Write);
        while self.receive()? {}
        Ok(self.unread)
    }

    /// Whether the server has sent something that was not read yet.
    pub fn has_arrived(&mut self) -> io::Result<bool> {
        self.receive_arrived()?;
        Ok(!self.unread.is_empty())
    }

    /// The fields by which CLIENT LIST knows this connection. Connections to two servers can come from one port.
    pub fn identity(&self) -> io::Result<String> {
        Ok(format!("addr={} laddr={}", self.stream.local_addr()?, self.stream.peer_addr()?))
    }

    /// Waits for more bytes, and returns whether the connection is still open.
    pub(crate) fn receive(&mut self) -> io::Result<bool> {
        let mut buffer = [0; 1 << 16];
        let count = match self.stream.read(&mut buffer) {
            Err(error) if error.kind() == ErrorKind::ConnectionReset => 0,
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(true),
            other => other?,
        };
        self.unread.extend_from_slice(&buffer[..count]);
        Ok(count > 0)
    }

    /// Takes in what has arrived without waiting, and returns whether the connection is still open.
    pub(crate) fn receive_arrived(&mut self) -> io::Result<bool> {
        self.stream.set_nonblocking(true)?;
        let end = std::iter::repeat_with(|| self.receive()).find(|more| !matches!(more, Ok(true)));
        self.stream.set_nonblocking(false)?;
        match end {
            Some(Err(error)) if error.kind() == ErrorKind::WouldBlock => Ok(true),
            other => other.unwrap_or(Ok(false)),
        }
    }

    pub(crate) fn take_unread(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.unread)
    }
}
