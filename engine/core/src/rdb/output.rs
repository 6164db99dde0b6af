//! Writing the lengths, strings and fixed numbers that everything else is made of.

use super::CRC;
use super::lzf::Compressor;
use crate::Millis;
use crate::number::parse_integer;

/// Redis does not try to compress a string of this length or less.
const SHORT_STRING: usize = 20;

pub struct Output {
    pub bytes: Vec<u8>,
    compressor: Option<Compressor>,
}

impl Output {
    pub fn new(is_compressed: bool) -> Self {
        Self { bytes: Vec::new(), compressor: is_compressed.then(Compressor::default) }
    }

    pub fn byte(&mut self, byte: u8) {
        self.bytes.push(byte);
    }

    pub fn raw(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    pub fn time(&mut self, time: Millis) {
        self.raw(&time.to_le_bytes());
    }

    pub fn length(&mut self, length: u64) {
        let (form, bytes) = match length {
            ..0x40 => (length as u8, 0),
            0x40..0x4000 => (0x40 | (length >> 8) as u8, 1),
            0x4000..=0xffff_ffff => (0x80, 4),
            _ => (0x81, 8),
        };
        self.byte(form);
        self.raw(&length.to_be_bytes()[8 - bytes..]);
    }

    pub fn count(&mut self, count: usize) {
        self.length(count as u64);
    }

    pub fn string(&mut self, string: &[u8]) {
        if let Some(number) = parse_integer(string).and_then(|number| i32::try_from(number).ok()) {
            let form = u8::from(i8::try_from(number).is_err()) + u8::from(i16::try_from(number).is_err());
            self.byte(0xc0 | form);
            return self.raw(&number.to_le_bytes()[..1 << form]);
        }
        let compressor = self.compressor.as_mut().filter(|_| string.len() > SHORT_STRING);
        let compressed = compressor.and_then(|compressor| compressor.compress(string));
        if let Some(compressed) = &compressed {
            self.byte(0xc3);
            self.count(compressed.len());
        }
        self.count(string.len());
        self.raw(compressed.as_deref().unwrap_or(string));
    }

    pub fn with_checksum(mut self) -> Vec<u8> {
        self.raw(&CRC.checksum(&self.bytes).to_le_bytes());
        self.bytes
    }
}
