//! Writing a listpack: small elements one after another, in one string.

use crate::number::parse_integer;
use crate::value::listpack::trailer_size;

const HEADER_BYTES: usize = 6;

pub struct Listpack {
    bytes: Vec<u8>,
    count: usize,
}

impl Listpack {
    pub fn new() -> Self {
        Self { bytes: vec![0; HEADER_BYTES], count: 0 }
    }

    pub fn text(&mut self, text: &[u8]) {
        if let Some(number) = parse_integer(text) {
            return self.integer(number);
        }
        match text.len() {
            length @ ..64 => self.element(&[0x80 | length as u8], text),
            length @ 64..4096 => self.element(&(0xe000 | length as u16).to_be_bytes(), text),
            length => {
                let [a, b, c, d] = (length as u32).to_le_bytes();
                self.element(&[0xf0, a, b, c, d], text);
            }
        }
    }

    pub fn integer(&mut self, number: i64) {
        let (form, bytes) = match number {
            0..128 => (number as u8, 0),
            -4096..4096 => (0xc0 | (number >> 8) as u8 & 0x1f, 1),
            -32_768..32_768 => (0xf1, 2),
            -8_388_608..8_388_608 => (0xf2, 3),
            -2_147_483_648..2_147_483_648 => (0xf3, 4),
            _ => (0xf4, 8),
        };
        self.element(&[form], &number.to_le_bytes()[..bytes]);
    }

    fn element(&mut self, head: &[u8], body: &[u8]) {
        self.bytes.extend_from_slice(head);
        self.bytes.extend_from_slice(body);
        let size = (head.len() + body.len()) as u64;
        let digits = trailer_size(size);
        for place in (0..digits).rev() {
            self.bytes.push((size >> (7 * place)) as u8 & 0x7f | u8::from(place + 1 < digits) << 7);
        }
        self.count += 1;
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.push(0xff);
        let size = self.bytes.len() as u32;
        self.bytes[..4].copy_from_slice(&size.to_le_bytes());
        self.bytes[4..HEADER_BYTES]
            .copy_from_slice(&u16::try_from(self.count).unwrap_or(u16::MAX).to_le_bytes());
        self.bytes
    }
}
