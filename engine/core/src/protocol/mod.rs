//! RESP: requests in, replies out.

mod reply;
mod request;
mod words;

pub use reply::{
    BULK_FRAME_BYTES, Protocol, Reply, SHORT_REPLY_BYTES, check_length, check_room_for_taken, check_size,
    write_bulk, write_header, write_line,
};
pub use request::{Input, encode_request};
pub use words::{UnbalancedQuotes, places_in_word, split_words};
