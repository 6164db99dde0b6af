//! The command table, the configuration and the manual's lists, and what else a transcript cannot hold.

mod client_ids;
mod configuration;
mod engine;
mod eviction;
mod images;
mod info;
mod manual;
mod pause;
mod shell_export;
mod table;
