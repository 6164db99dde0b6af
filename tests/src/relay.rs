//! Stands between a real replica and its primary, so that their link can be slowed and cut.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(2);

#[derive(Clone, Copy, Default)]
pub struct Route {
    /// The loopback port of the server behind it, while that is up.
    pub target: Option<u16>,
    pub delay: Duration,
    pub is_cut: bool,
}

impl Route {
    pub fn is_free(&self) -> bool {
        !self.is_cut && self.delay.is_zero()
    }
}

/// Its threads end when it is dropped.
pub struct Relay {
    /// It has four digits, as a transcript's ports do, so swapping one for the other changes no length.
    pub port: u16,
    route: Arc<Mutex<Route>>,
}

fn current(route: &Weak<Mutex<Route>>) -> Option<Route> {
    Some(*route.upgrade()?.lock().unwrap())
}

impl Relay {
    pub fn start(route: Route) -> io::Result<Self> {
        let random = RandomState::new();
        let mut ports = (0..1000).map(|attempt| 7100 + (random.hash_one(attempt) % 2800) as u16);
        let listener = ports.find_map(|port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).ok());
        let listener = listener.ok_or(ErrorKind::AddrInUse)?;
        listener.set_nonblocking(true)?;
        let relay = Self { port: listener.local_addr()?.port(), route: Arc::new(Mutex::new(route)) };
        let route = Arc::downgrade(&relay.route);
        thread::spawn(move || {
            while let Some(Route { target, is_cut, .. }) = current(&route) {
                match (!is_cut).then(|| listener.accept()) {
                    // Closing at once is as near to a refusal as a port that stays ours can come.
                    Some(Ok((near, _))) => drop(target.map(|port| join(near, port, &route))),
                    _ => thread::sleep(5 * POLL),
                }
            }
        });
        Ok(relay)
    }

    pub fn route(&self) -> Route {
        *self.route.lock().unwrap()
    }

    pub fn change(&self, change: impl FnOnce(&mut Route)) {
        change(&mut self.route.lock().unwrap());
    }
}

fn join(near: TcpStream, port: u16, route: &Weak<Mutex<Route>>) -> io::Result<()> {
    let far = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
    for (from, to) in [(near.try_clone()?, far.try_clone()?), (far, near)] {
        from.set_nonblocking(false)?;
        from.set_read_timeout(Some(POLL))?;
        to.set_nodelay(true)?;
        let route = route.clone();
        thread::spawn(move || {
            _ = carry(&from, &to, &route);
            _ = to.shutdown(Shutdown::Both);
        });
    }
    Ok(())
}

/// As in a lab, what waits is lost when its sender goes, and a cut link keeps the news of that too.
fn carry(mut from: &TcpStream, mut to: &TcpStream, route: &Weak<Mutex<Route>>) -> io::Result<()> {
    let (mut waiting, mut buffer) = (VecDeque::new(), [0; 1 << 16]);
    loop {
        match from.read(&mut buffer) {
            Ok(count @ 1..) => waiting.push_back((Instant::now(), buffer[..count].to_vec())),
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            _ => break,
        }
        let Some(Route { delay, is_cut, .. }) = current(route) else { break };
        while let Some((_, bytes)) = waiting.front().filter(|(sent, _)| !is_cut && sent.elapsed() >= delay) {
            to.write_all(bytes)?;
            waiting.pop_front();
        }
    }
    while current(route).is_some_and(|route| route.is_cut) {
        thread::sleep(POLL);
    }
    Ok(())
}
