//! FCALL and the libraries behind it. Unlike cached scripts, libraries are data: they are saved with the keys.

use super::help;
use super::prelude::*;
use super::scripts::{RUN, RUN_READ_ONLY, keys_and_args, kill};
use crate::glob::Matcher;
use crate::number::parse_integer;
use crate::rdb::payload;
use crate::server::scripting::{INSTRUCTIONS_PER_MILLISECOND, Invocation, Libraries, Library, Realm};
use crate::table::Flags;

pub const COMMANDS: &[Command] = &[
    Command::control("fcall", -3, RUN, fcall)
        .counted_keys(2, 1)
        .help("function numkeys [key [key ...]] [arg [arg ...]]", "Calls a function of a loaded library."),
    Command::control("fcall_ro", -3, RUN_READ_ONLY, fcall).counted_keys(2, 1).help(
        "function numkeys [key [key ...]] [arg [arg ...]]",
        "Calls a function that has the no-writes flag.",
    ),
    Command::container("function", "Manages function libraries and the running function."),
    Command::control("function|load", -3, "write denyoom noscript", load).help(
        "[REPLACE] function-code",
        "Adds a library, whose first line is #!lua name=… and which registers functions.",
    ),
    Command::control("function|list", -2, "noscript", list)
        .help("[LIBRARYNAME library-name-pattern] [WITHCODE]", "Lists the libraries and their functions."),
    Command::control("function|delete", 3, "write noscript", delete)
        .help("library-name", "Removes a library."),
    Command::control("function|flush", -2, "write noscript", flush)
        .help("[ASYNC|SYNC]", "Removes every library."),
    Command::control("function|stats", 2, "noscript allow_busy", stats)
        .help("", "Shows the running function, and counts libraries and functions."),
    Command::control("function|kill", 2, "noscript allow_busy", |ctx, _| kill(ctx, Realm::Functions))
        .help("", "Ends a function that is over its time limit, unless it has written."),
    Command::control("function|dump", 2, "noscript", dump)
        .help("", "Packs all libraries into one string, for FUNCTION RESTORE."),
    Command::control("function|restore", -3, "write denyoom noscript", restore)
        .help("serialized-value [FLUSH|APPEND|REPLACE]", "Loads the libraries that FUNCTION DUMP packed."),
    help::row("function|help"),
];

fn libraries<'a>(ctx: &'a ControlContext) -> &'a Libraries {
    &ctx.state().sources.libraries
}

fn fcall(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let is_read_only_command = args.command.flags.contains(Flags::READONLY);
    let (library, index) =
        libraries(ctx).function(args.next()?).ok_or(Error::new("ERR Function not found"))?;
    let key_count = parse_integer(args.next()?).ok_or(Error::new("ERR Bad number of keys provided"))?;
    let (keys, args) = keys_and_args(key_count, &args)?;
    let (name, flags) = (library.functions[index].name.clone(), Some(library.functions[index].flags));
    let function = ctx.function_code(&library, index)?;
    ctx.run_script(Invocation {
        realm: Realm::Functions,
        name,
        sha: library.sha.clone(),
        function,
        flags,
        is_read_only_command,
        keys,
        args,
    })
}

fn load(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let options = args.take(args.unread().len() - 1)?;
    if let Some(unknown) = options.iter().find(|option| !option.is("REPLACE")) {
        return Err(Error::quoting("ERR Unknown option given: ", unknown, ""));
    }
    let if_taken: fn(&Bytes) -> Error = |name| Error::quoting("ERR Library '", name, "' already exists");
    let mut names =
        ctx.load_libraries(libraries(ctx).clone(), args.rest(), options.is_empty().then_some(if_taken))?;
    Ok(names.pop().into())
}

fn list(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let (mut pattern, mut with_code) = (None, false);
    while !args.is_empty() {
        if !with_code && args.keyword("WITHCODE") {
            with_code = true;
        } else if pattern.is_none() && args.keyword("LIBRARYNAME") {
            pattern = Some(
                args.optional()
                    .ok_or(Error::new("ERR library name argument was not given"))?
                    .to_ascii_lowercase(),
            );
        } else {
            return Err(Error::quoting("ERR Unknown argument ", args.next()?, ""));
        }
    }
    let matcher = Matcher::default();
    let is_wanted = |name: &Bytes| {
        pattern.as_ref().is_none_or(|pattern| matcher.matches(pattern, &name.to_ascii_lowercase()))
    };
    let wanted = libraries(ctx).iter().filter(|library| is_wanted(&library.name));
    let found = Reply::array(wanted.map(|library| describe(library, with_code)));
    matcher.settle(ctx).and(Ok(found))
}

fn describe(library: &Library, with_code: bool) -> Reply {
    let functions = library.functions.iter().map(|function| {
        let flags = Reply::set(function.flags.names().map(|(name, _)| Reply::Status(name.into())));
        Reply::map([
            ("name", (&function.name).into()),
            ("description", function.description.as_ref().into()),
            ("flags", flags),
        ])
    });
    let facts = [
        ("library_name", (&library.name).into()),
        ("engine", "LUA".into()),
        ("functions", Reply::array(functions)),
    ];
    Reply::map(facts.into_iter().chain(with_code.then(|| ("library_code", (&library.source).into()))))
}

fn delete(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    ctx.delete_library(args.next()?)?;
    Ok(Reply::OK)
}

fn flush(ctx: &mut ControlContext, args: Args) -> Result<Reply> {
    if args.unread().len() > 1 {
        return Err(args.subcommand_error(&ctx.argv[1]));
    }
    args.flush_mode().map_err(|_| Error::new("ERR FUNCTION FLUSH only supports SYNC|ASYNC option"))?;
    ctx.flush_libraries();
    Ok(Reply::OK)
}

fn stats(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    if ctx.running_script().is_some_and(|script| script.realm == Realm::Scripts) {
        ctx.check_not_busy()?;
    }
    let running = ctx.running_script().map(|script| {
        let request = ctx.state().clients[&script.client].running_request();
        Reply::map([
            ("name", (&script.name).into()),
            ("command", Reply::array(request.map_or(&[][..], |request| &request.argv))),
            ("duration_ms", (script.budget.used(ctx.state()) / INSTRUCTIONS_PER_MILLISECOND).into()),
        ])
    });
    let function_count = libraries(ctx).iter().map(|library| library.functions.len()).sum();
    let counts =
        Reply::map([("libraries_count", libraries(ctx).iter().len()), ("functions_count", function_count)]);
    Ok(Reply::map([("running_script", running.into()), ("engines", Reply::map([("LUA", counts)]))]))
}

fn dump(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    Ok(payload::of_libraries(libraries(ctx), ctx.config())?.into())
}

fn restore(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let payload = args.next()?;
    if args.unread().len() > 1 {
        return Err(args.subcommand_error(&ctx.argv[1]));
    }
    let if_taken: fn(&Bytes) -> Error = |name| Error::quoting("ERR Library ", name, " already exists");
    let (base, if_taken) = match args.optional() {
        Some(policy) if policy.is("FLUSH") => (Libraries::default(), None),
        Some(policy) if policy.is("REPLACE") => (libraries(ctx).clone(), None),
        Some(policy) if !policy.is("APPEND") => {
            return Err(Error::new(
                "ERR Wrong restore policy given, value should be either FLUSH, APPEND or REPLACE.",
            ));
        }
        _ => (libraries(ctx).clone(), Some(if_taken)),
    };
    ctx.load_libraries(base, &payload::library_sources(payload)?, if_taken)?;
    Ok(Reply::OK)
}
