//! The lab's modules import one way, as `src/lib.rs` lays them out.

use std::path::{Path, PathBuf};

/// From the top down.
const LAYERS: [&[&str]; 9] = [
    &["check", "embed", "export", "grade"],
    &["footprint"],
    &["reader"],
    &["runner"],
    &["lab", "race"],
    &["transcript"],
    &["network"],
    &["cli"],
    &["resp", "snapshots"],
];

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

fn files_in(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files_in(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

#[test]
fn a_module_imports_only_from_the_layers_below_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for file in files_in(root.clone()).into_iter().filter(|file| *file != root.join("lib.rs")) {
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let modules: Vec<_> = path.iter().map(|it| it.to_str().unwrap()).filter(|&it| it != "mod").collect();
        let own_layer = layer_of(modules[0]).unwrap_or_else(|| panic!("give {} a layer", modules[0]));
        let text = std::fs::read_to_string(&file).unwrap();
        for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
            // `crate::Lab` and `crate::{…}` name no layer, so they are refused too.
            for rest in line.replace(&"super::".repeat(modules.len()), "crate::").split("crate::").skip(1) {
                let used = rest.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap();
                let is_below = layer_of(used).is_some_and(|layer| layer > own_layer);
                assert!(used == modules[0] || is_below, "{}: no layer below it: {line}", file.display());
            }
        }
    }
}
