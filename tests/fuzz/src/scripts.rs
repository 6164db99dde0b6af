//! Targets for Lua and its libraries. The scripts here let the library fail, and fail themselves on a broken promise.

use crate::parts;
use crate::probe::Probe;

/// A script, which is also tried as the body of a library.
pub fn source(input: &[u8]) {
    let mut probe = Probe::new();
    if input.starts_with(b"#!") {
        probe.call(&[b"FUNCTION", b"LOAD", input]);
        probe.call(&[b"FCALL", b"f", b"1", b"k", b"1"]);
    }
    probe.call(&[b"EVAL", input, b"1", b"k", b"1", b"a"]);
    probe.look();
}

/// A pattern, a replacement and a subject.
pub fn pattern(input: &[u8]) {
    let script = "
        local pattern, replacement, subject = unpack(ARGV)
        pcall(string.find, subject, pattern, #replacement - 3)
        pcall(string.gsub, subject, pattern, replacement)
        pcall(string.format, pattern, subject, -1.5, 2^63)
        pcall(function() for _ in subject:gmatch(pattern) do end end)
        local works, same = pcall(string.gsub, subject, pattern, '%0')
        assert(not works or same == subject, 'replacing a match with itself changed the text')";
    keeps_promises(script, &parts::<3>(input));
}

/// JSON text.
pub fn cjson(input: &[u8]) {
    let script = "
        assert(cjson.decode(cjson.encode(ARGV[1])) == ARGV[1], 'a string did not survive')
        local is_json, value = pcall(cjson.decode, ARGV[1])
        if not is_json then return end
        local is_encodable, text = pcall(cjson.encode, value)
        if is_encodable then cjson.decode(text) end";
    keeps_promises(script, &[input]);
}

/// MessagePack bytes.
pub fn cmsgpack(input: &[u8]) {
    let script = "
        local bytes = ARGV[1]
        assert(cmsgpack.unpack(cmsgpack.pack(bytes)) == bytes, 'a string did not survive')
        pcall(cmsgpack.unpack_one, bytes, #bytes % 5)
        pcall(cmsgpack.unpack_limit, bytes, #bytes % 3, #bytes % 4)
        local is_valid, value = pcall(cmsgpack.unpack, bytes)
        if not is_valid then return end
        -- As in Redis, a table below 16 levels is packed as nil, even if it is a key.
        local works, cause = pcall(cmsgpack.unpack, cmsgpack.pack(value))
        assert(works or cause:find('table index is nil'), cause)";
    keeps_promises(script, &[input]);
}

/// A format, a position and packed bytes.
pub fn structs(input: &[u8]) {
    let script = "
        local format, position, bytes = unpack(ARGV)
        pcall(struct.size, format)
        pcall(struct.unpack, format, bytes, position)
        pcall(struct.pack, format, position, bytes, position, -2^63, 0/0)
        pcall(function() return struct.pack(format, struct.unpack(format, bytes)) end)";
    keeps_promises(script, &parts::<3>(input));
}

fn keeps_promises(script: &str, arguments: &[&[u8]]) {
    let reply = Probe::new().call(&[&[b"EVAL", script.as_bytes(), b"0"], arguments].concat());
    let reply = reply.escape_ascii().to_string();
    // No `pcall` catches running out of memory.
    assert!(!reply.starts_with('-') || reply.contains("not enough memory"), "{reply}");
}
