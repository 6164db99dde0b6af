//! The HELP subcommand of every container, written from the table.

use super::prelude::*;
use crate::table;

/// The row for a name such as `config|help`.
pub const fn row(name: &'static str) -> Command {
    Command::new(name, 2, "loading stale", help).help("", "Lists the subcommands.")
}

fn help(_: &mut Context, args: Args) -> Result<Reply> {
    let parent = args.command.parent();
    let container = parent.unwrap_or_default();
    let mut lines =
        vec![format!("{} <subcommand> [<arg> ...]. The subcommands:", container.to_ascii_uppercase())];
    for (_, command) in table::all().filter(|(_, command)| command.parent() == parent) {
        let name = command.name[container.len() + 1..].to_ascii_uppercase();
        lines.push(format!("{name} {}", command.syntax).trim_end().into());
        lines.push(format!("    {}", command.summary));
    }
    Ok(Reply::array(lines.into_iter().map(|line| Reply::Status(line.into()))))
}
