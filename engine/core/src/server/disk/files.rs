//! The disk's files as bytes, from which a real Redis starts.

use super::Image;
use super::log::Base;
use crate::config::Config;
use crate::{Server, encode_request, rdb};

const SNAPSHOT: &str = "dump.rdb";
const LOG_FOLDER: &str = "appendonlydir";
const LOG: &str = "appendonly.aof";

pub struct File {
    /// From Redis's working folder.
    pub path: String,
    pub bytes: Vec<u8>,
}

fn encode(image: &Image) -> Vec<u8> {
    rdb::write(&image.dataset, &image.header)
}

impl Base {
    pub(super) fn encode(&self) -> Vec<u8> {
        let Image { dataset, header, .. } = &self.image;
        // A value that is too large for a RESTORE leaves only the other form, which Redis knows by its first bytes.
        match (!self.is_rdb)
            .then(|| dataset.commands(&Config::default(), header.created_at, u64::MAX))
            .flatten()
        {
            Some(commands) => commands.iter().flat_map(|words| encode_request(words)).collect(),
            None => encode(&self.image),
        }
    }
}

impl Server {
    /// The last snapshot, if there is one.
    pub fn snapshot_file(&self) -> Option<File> {
        self.state.disk.snapshot.as_ref().map(|image| File { path: SNAPSHOT.into(), bytes: encode(image) })
    }

    /// The base and the increments end to end, as before Redis 7. Redis still starts from such an `appendonly.aof`.
    pub fn log_as_one_file(&self) -> Vec<u8> {
        let mut files = self.log_files();
        files.pop();
        files.into_iter().flat_map(|file| file.bytes).collect()
    }

    /// The log's base, its increments with all that was written, and last its manifest. There are none without a log.
    pub fn log_files(&self) -> Vec<File> {
        let log = &self.state.disk.log;
        let Some(base) = &log.base else { return Vec::new() };
        let (mut files, mut manifest) = (Vec::new(), String::new());
        let mut add = |number: u32, ending: &str, bytes| {
            let name = format!("{LOG}.{number}.{ending}");
            manifest += &format!("file {name} seq {number} type {}\n", &ending[..1]);
            files.push(File { path: format!("{LOG_FOLDER}/{name}"), bytes });
        };
        add(base.number, if base.is_rdb { "base.rdb" } else { "base.aof" }, base.encode());
        for increment in &log.increments {
            let mut bytes = Vec::with_capacity(increment.bytes as usize);
            increment.chunks.iter().for_each(|chunk| bytes.extend_from_slice(chunk));
            add(increment.number, "incr.aof", bytes);
        }
        files.push(File { path: format!("{LOG_FOLDER}/{LOG}.manifest"), bytes: manifest.into() });
        files
    }
}
