//! Usage: pack EFFORT WASM PACKED

use std::{env, error::Error, fs};

use resplay_packing::{pack, unpack};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, effort, from, to] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: pack EFFORT WASM PACKED".into());
    };
    let wasm = fs::read(from)?;
    let packed = pack(&wasm, effort.parse()?).map_err(|error| format!("{error:?}"))?;
    assert!(unpack(&packed) == Some(wasm), "{from} does not come back as it was");
    Ok(fs::write(to, packed)?)
}
