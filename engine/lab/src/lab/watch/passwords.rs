//! Stand-ins for passwords. Each password has its own, so that a transcript's AUTH fails or succeeds as it really did.

use resplay_core::secrets::{is_secret, is_secret_setting};
use resplay_core::{Bytes, write_bulk};

use crate::resp::Token;

/// Later ones share a stand-in.
const TOLD_APART: usize = 1000;

#[derive(Default)]
pub struct Passwords(Vec<Bytes>);

impl Passwords {
    /// The only user's name is no secret, and an empty `requirepass` means that there is no password.
    pub fn stand_in(&mut self, secret: &Bytes) -> Bytes {
        if secret.is_empty() || &**secret == b"default" {
            return secret.clone();
        }
        let place = self.0.iter().position(|known| known == secret).unwrap_or(self.0.len());
        if place == self.0.len() && place < TOLD_APART {
            self.0.push(secret.clone());
        }
        format!("<hidden-{}>", place + 1).into()
    }

    /// Returns whether the command had any.
    pub fn hide_in_command(&mut self, words: &mut [Bytes]) -> bool {
        let secrets: Vec<usize> = (1..words.len()).filter(|&at| is_secret(words, at)).collect();
        secrets.iter().for_each(|&at| words[at] = self.stand_in(&words[at]));
        !secrets.is_empty()
    }

    /// For a reply that may hold that of CONFIG GET. There is none if it has no password.
    pub fn hide_in_reply(&mut self, resp: &[u8]) -> Option<Vec<u8>> {
        let (mut hidden, mut copied) = (Vec::new(), 0);
        let (mut rest, mut follows_name) = (resp, false);
        loop {
            let start = resp.len() - rest.len();
            let Ok(token) = Token::read(&mut rest) else { break };
            if let (Token::Bulk(secret), true) = (token, follows_name) {
                hidden.extend_from_slice(&resp[copied..start]);
                write_bulk(&mut hidden, &self.stand_in(&secret.into()));
                copied = resp.len() - rest.len();
            }
            follows_name = matches!(token, Token::Bulk(name) if is_secret_setting(name));
        }
        (copied > 0).then(|| [&hidden, &resp[copied..]].concat())
    }
}
