//! The lab, used as the page and the test runner use it.

mod comments;
mod documents;
mod embed_steps;
mod footprint;
mod golden;
mod grading;
mod keeping;
mod layers;
mod monitor_logs;
mod notes;
mod opening;
mod pasted;
mod printing;
mod prose;
mod quoted;
mod race_model;
mod race_reduction;
mod races;
mod replay;
mod session;
mod simulated;
mod terminals;
mod timeline;
mod transcripts;
mod watch;
