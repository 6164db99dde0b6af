//! Finds and reads transcript files.

use std::path::{Path, PathBuf};

use resplay_lab::transcript::Problem;
use walkdir::WalkDir;

pub fn transcripts_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("transcripts")
}

/// `path` itself if it is a file, or else every `.redis` file under it, by name.
pub fn transcripts_in(path: &Path) -> Result<Vec<PathBuf>, walkdir::Error> {
    let entries: Vec<_> = WalkDir::new(path).sort_by_file_name().into_iter().collect::<Result<_, _>>()?;
    let is_transcript = |file: &PathBuf| {
        file.is_file() && (file == path || file.extension().is_some_and(|end| end == "redis"))
    };
    Ok(entries.into_iter().map(walkdir::DirEntry::into_path).filter(is_transcript).collect())
}

pub fn read(path: &Path) -> Result<String, String> {
    std::fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))
}

/// Words problems as `file:line: message`, which editors can follow.
pub fn report(path: &Path, problems: &[Problem]) -> String {
    let lines =
        problems.iter().map(|problem| format!("{}:{}: {}", path.display(), problem.line, problem.message));
    lines.collect::<Vec<_>>().join("\n")
}
