//! The parts of the manual that are written from the tables.
//!
//! `REGENERATE=1 cargo test -p resplay-tests --test server manual` brings them up to date.

use std::collections::BTreeMap;
use std::path::Path;

use resplay_core::{parameters, table};
use resplay_tests::files::read;

const MARK: &str =
    "<!-- The rest is generated: REGENERATE=1 cargo test -p resplay-tests --test server manual -->\n";

/// Holds the page's text after the mark to `generated`, and returns the text before it.
fn check(page: &str, generated: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(page);
    let text = read(&path).unwrap();
    let (written, rest) = text.split_once(MARK).expect("the page has the mark");
    if std::env::var_os("REGENERATE").is_some() {
        std::fs::write(&path, [written, MARK, generated].concat()).unwrap();
    } else {
        assert!(rest == generated, "docs/{page} is stale. {MARK}");
    }
    written.into()
}

fn typed(name: &str) -> String {
    name.replace('|', " ").to_uppercase()
}

fn code_list(names: impl Iterator<Item = String>) -> String {
    names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

#[test]
fn the_list_of_commands_is_up_to_date() {
    let mut groups: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
    for (group, command) in table::all() {
        let usage = format!("{} {}", typed(command.name), command.syntax);
        let row = format!(
            "| `{}` | {} |\n",
            usage.trim_end().replace('|', "\\|"),
            command.summary.replace('|', "\\|")
        );
        groups.entry(group).or_default().insert(command.name, row);
    }
    let mut features: BTreeMap<_, Vec<_>> = BTreeMap::new();
    table::out_of_scope().for_each(|command| features.entry(command.summary).or_default().push(command.name));

    let mut page = String::from("\n## Out of scope\n\n| Resplay has no | Commands |\n|---|---|\n");
    for (feature, names) in features {
        page += &format!("| {feature} | {} |\n", code_list(names.into_iter().map(typed)));
    }
    for (group, rows) in groups {
        page += &format!("\n## Group `{group}`\n\n| Command | What it does |\n|---|---|\n");
        page.extend(rows.into_values());
    }
    check("commands.md", &page);
}

#[test]
fn every_parameter_is_explained_or_listed_as_inert() {
    let list = |is_locked: bool| {
        let inert = parameters::all().iter().filter(|it| it.is_inert && it.lock().is_some() == is_locked);
        code_list(inert.flat_map(|parameter| parameter.names()).map(String::from))
    };
    let generated = format!(
        "\n## Inert parameters\n\nThese are checked and stored, and change nothing:\n\n{}\n\n\
         These can only be read, as in Redis:\n\n{}\n",
        list(false),
        list(true),
    );
    let written = check("configuration.md", &generated);
    for name in parameters::all().iter().filter(|it| !it.is_inert).flat_map(|parameter| parameter.names()) {
        assert!(written.contains(&format!("`{name}`")), "docs/configuration.md does not explain {name}");
    }
}
