//! What the server knows of the machine that it runs on. Like the time, that is an input.

use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};
use serde::Deserialize;

use crate::activity::FUEL_PER_MICROSECOND;
use crate::config::parameters;
use crate::{Bytes, Server, State};

/// All that 32-bit wasm can address.
const SIMULATED_MEMORY: u64 = 4 << 30;

/// For INFO, about a server that listens on a real port. Memory is in bytes.
#[derive(Clone, Debug, Deserialize, BorshSerialize, BorshDeserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct HostFacts {
    pub os: String,
    pub process_id: u32,
    pub executable: String,
    pub port: u16,
    pub total_memory: u64,
    pub resident_memory: u64,
    pub user_cpu_micros: u64,
    pub system_cpu_micros: u64,
}

impl Server {
    pub fn port(&self) -> u16 {
        self.state.config.port
    }

    /// Call it again to bring the measurements up to date. Without it, the server is on a simulated machine.
    pub fn describe_host(&mut self, facts: HostFacts) {
        self.state.set_port(facts.port);
        self.state.host = Some(Rc::new(facts));
    }
}

impl State {
    pub(crate) fn set_port(&mut self, port: u16) {
        if self.config.port != port {
            self.set_setting("port", &i64::from(port).into());
        }
    }

    /// For what the server itself decides, and CONFIG GET reports.
    pub(crate) fn set_setting(&mut self, name: &str, value: &Bytes) {
        let mut settings = self.config.settings().clone();
        let parameter = parameters::find(name.as_bytes()).expect("the table has the parameter");
        settings.set(parameter, value).expect("the value fits the parameter");
        self.config = Rc::new(settings.into());
    }

    /// The simulated machine runs nothing but this server, wastes no memory, and takes as long as work is counted.
    pub(crate) fn host_facts(&self) -> Rc<HostFacts> {
        self.host.clone().unwrap_or_else(|| {
            Rc::new(HostFacts {
                os: "Resplay simulated machine".into(),
                process_id: 1,
                executable: String::new(),
                port: self.config.port,
                total_memory: SIMULATED_MEMORY,
                resident_memory: self.used_memory(),
                user_cpu_micros: self.fuel_used / FUEL_PER_MICROSECOND,
                system_cpu_micros: 0,
            })
        })
    }
}
