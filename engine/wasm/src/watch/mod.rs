//! The two ends of `resplay watch`. [`resplay_lab::watch`] says what each call does.

mod follower;
mod leader;
