//! Subscribing and publishing. Shard channels are a separate set of names that patterns never match.

use super::help;
use super::prelude::*;
use crate::event::SubscriptionKind::{self, Channel, Pattern, Shard};
use crate::glob::Matcher;
use crate::server::context::Origin;

const JOIN: &str = "denyoom pubsub noscript loading stale allow_subscribed";
const LEAVE: &str = "pubsub noscript loading stale allow_subscribed";
const SEND: &str = "pubsub loading stale fast may_replicate";
const ASK: &str = "pubsub loading stale";

pub const COMMANDS: &[Command] = &[
    Command::control("subscribe", -2, JOIN, |ctx, args| subscribe(ctx, args, Channel))
        .help("channel [channel ...]", "Receives what is published to the channels from now on."),
    Command::control("psubscribe", -2, JOIN, |ctx, args| subscribe(ctx, args, Pattern)).help(
        "pattern [pattern ...]",
        "Receives what is published to any channel whose name fits a pattern.",
    ),
    Command::control("ssubscribe", -2, JOIN, |ctx, args| subscribe(ctx, args, Shard))
        .keys(1, -1, 1)
        .help("shardchannel [shardchannel ...]", "Receives what SPUBLISH sends to the shard channels."),
    Command::control("unsubscribe", -1, LEAVE, |ctx, args| unsubscribe(ctx, args, Channel))
        .help("[channel [channel ...]]", "Leaves the channels, or all of them."),
    Command::control("punsubscribe", -1, LEAVE, |ctx, args| unsubscribe(ctx, args, Pattern))
        .help("[pattern [pattern ...]]", "Leaves the patterns, or all of them."),
    Command::control("sunsubscribe", -1, LEAVE, |ctx, args| unsubscribe(ctx, args, Shard))
        .keys(1, -1, 1)
        .help("[shardchannel [shardchannel ...]]", "Leaves the shard channels, or all of them."),
    Command::control("publish", 3, SEND, |ctx, args| publish(ctx, args, Channel))
        .help("channel message", "Sends a message to whoever listens right now, and counts the deliveries."),
    Command::control("spublish", 3, SEND, |ctx, args| publish(ctx, args, Shard))
        .key()
        .help("shardchannel message", "Sends a message to the subscribers of a shard channel."),
    Command::container("pubsub", "Asks who listens to what."),
    Command::control("pubsub|channels", -2, ASK, |ctx, args| channels(ctx, args, Channel))
        .help("[pattern]", "Lists the channels that have a subscriber."),
    Command::control("pubsub|shardchannels", -2, ASK, |ctx, args| channels(ctx, args, Shard))
        .help("[pattern]", "Lists the shard channels that have a subscriber."),
    Command::control("pubsub|numsub", -2, ASK, |ctx, args| numsub(ctx, args, Channel))
        .help("[channel [channel ...]]", "Counts each channel's subscribers, leaving out patterns."),
    Command::control("pubsub|shardnumsub", -2, ASK, |ctx, args| numsub(ctx, args, Shard))
        .help("[shardchannel [shardchannel ...]]", "Counts each shard channel's subscribers."),
    Command::control("pubsub|numpat", 2, ASK, numpat)
        .help("", "Counts the distinct patterns that have a subscriber."),
    help::row("pubsub|help"),
];

fn confirmation(
    ctx: &mut ControlContext,
    args: &Args,
    kind: SubscriptionKind,
    name: Option<&Bytes>,
) -> Reply {
    Reply::Push(vec![
        args.command.name.into(),
        name.into(),
        ctx.client().subscriptions.count_for(kind).into(),
    ])
}

fn subscribe(ctx: &mut ControlContext, args: Args, kind: SubscriptionKind) -> Result<Reply> {
    // SUBSCRIBE and PSUBSCRIBE are let through only because old programs queue them.
    if kind == Shard && ctx.origin == Origin::Transaction {
        return Err(Error::new("ERR SSUBSCRIBE isn't allowed for a DENY BLOCKING client"));
    }
    ctx.check_room_to_subscribe(kind, args.unread())?;
    let confirmations = args.unread().iter().map(|name| {
        ctx.subscribe(kind, name);
        confirmation(ctx, &args, kind, Some(name))
    });
    Ok(Reply::Sequence(confirmations.collect()))
}

fn unsubscribe(ctx: &mut ControlContext, args: Args, kind: SubscriptionKind) -> Result<Reply> {
    let names = match args.unread() {
        [] => ctx.client().subscriptions.of(kind).iter().cloned().collect(),
        named => named.to_vec(),
    };
    if names.is_empty() {
        return Ok(confirmation(ctx, &args, kind, None));
    }
    let confirmations = names.iter().map(|name| {
        ctx.unsubscribe(kind, name);
        confirmation(ctx, &args, kind, Some(name))
    });
    Ok(Reply::Sequence(confirmations.collect()))
}

fn publish(ctx: &mut ControlContext, mut args: Args, kind: SubscriptionKind) -> Result<Reply> {
    let receivers = ctx.publish(kind, args.next()?, args.next()?)?;
    ctx.force_effect(Targets::REPLICAS);
    Ok(receivers.into())
}

fn channels(ctx: &mut ControlContext, mut args: Args, kind: SubscriptionKind) -> Result<Reply> {
    let pattern = args.optional();
    if !args.is_empty() {
        return Err(args.subcommand_error(&ctx.argv[1]));
    }
    let names = ctx.state().subscribers.of(kind).keys();
    let (count, matcher) = (names.len(), Matcher::default());
    let found =
        Reply::array(names.filter(|name| pattern.is_none_or(|pattern| matcher.matches(pattern, name))));
    ctx.charge(count);
    matcher.settle(ctx).and(Ok(found))
}

fn numsub(ctx: &mut ControlContext, args: Args, kind: SubscriptionKind) -> Result<Reply> {
    let subscribers = ctx.state().subscribers.of(kind);
    let count = |name| subscribers.get(name).map_or(0, |clients| clients.len());
    Ok(Reply::array(args.unread().iter().flat_map(|name| [Reply::from(name), count(name).into()])))
}

fn numpat(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    Ok(ctx.state().subscribers.of(Pattern).len().into())
}
