//! What `resplay race` asks of the engine. [`resplay_lab::race`] says what each call does.
//!
//! Commands come and replies go as RESP. A mistake in the race is thrown as a refusal that has a `fault`.

use js_sys::{Array, Uint8Array};
use resplay_core::table::{self, Flags};
use resplay_core::{Bytes, ClientId, Millis};
use resplay_lab::cli::{Cap, Style, print};
use resplay_lab::race::hosted::{self, Schedule, SetupError};
use resplay_lab::race::{Fault, Need, Next, Search};
use resplay_lab::resp::{self, Frame, Token};
use resplay_lab::transcript::race::Race;
use wasm_bindgen::prelude::*;

use crate::check::thrown;
use crate::heap::begin_slice;
use crate::host;

/// What the search and its schedules start from.
#[wasm_bindgen]
pub struct ProcessRace {
    race: Race,
    now: Millis,
}

#[wasm_bindgen]
impl ProcessRace {
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "Race")] race: JsValue,
        now: f64,
    ) -> Result<Self, JsValue> {
        Ok(Self { race: host::from_js(race)?, now: now as Millis })
    }

    /// Throws a `Problem`, which has no message if the step can be read but not played.
    #[wasm_bindgen(js_name = setupOf)]
    pub fn setup_of(transcript: &str) -> Result<String, JsValue> {
        hosted::setup_of(transcript).map_err(|error| match error {
            SetupError::Unreadable(problem) => thrown(problem),
            SetupError::Unplayable(line) => host::with_field(host::refusal(""), "line", line.into()),
        })
    }

    #[wasm_bindgen(js_name = stepText)]
    pub fn step_text(client: &str, request: &[u8]) -> String {
        resp::frames(request).map(|frame| hosted::step_text(client, &words_of(frame))).collect()
    }

    #[wasm_bindgen(js_name = replyText)]
    pub fn reply_text(reply: &[u8], lines: usize, bytes: usize) -> String {
        print(reply, Style::default(), Cap { lines, bytes })
    }

    #[wasm_bindgen(js_name = isReadOnly)]
    pub fn is_read_only(name: &str) -> bool {
        table::find(name.as_bytes()).is_some_and(|command| command.flags.contains(Flags::READONLY))
    }
}

#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum ProcessMove {
    Command,
    Sleep,
    Finish,
    Fail,
    GiveUp,
}

impl ProcessMove {
    /// `number` is a command's connection, or a sleep's length. All of `requests` but the last are handshakes.
    fn actions(self, number: u32, requests: &[u8]) -> Vec<Next> {
        let mut commands: Vec<_> = resp::frames(requests).map(words_of).collect();
        let connection = number as usize;
        let last = match self {
            Self::Command => Next::Command { connection, words: commands.pop().unwrap_or_default() },
            Self::Sleep => Next::Sleep(number.into()),
            Self::Finish => Next::Finish,
            Self::Fail => Next::Fail(String::new()),
            Self::GiveUp => Next::GiveUp,
        };
        commands.into_iter().map(|words| Next::Handshake { connection, words }).chain([last]).collect()
    }
}

#[wasm_bindgen]
pub struct ProcessSearch(Search);

#[wasm_bindgen]
impl ProcessSearch {
    #[wasm_bindgen(constructor)]
    pub fn new(race: &ProcessRace) -> Result<Self, JsValue> {
        Search::hosted(&race.race, race.now).map(Self).map_err(refused)
    }

    pub fn run(&mut self, fuel: f64) -> Result<bool, JsValue> {
        self.0.run(begin_slice(fuel)).map_err(refused)
    }

    #[wasm_bindgen(unchecked_return_type = "[client: number, ...replies: Uint8Array[]] | undefined")]
    pub fn need(&self) -> JsValue {
        question(self.0.need())
    }

    pub fn supply(&mut self, next: ProcessMove, number: u32, requests: &[u8]) -> Result<(), JsValue> {
        self.0.supply(next.actions(number, requests)).map_err(refused)
    }

    #[wasm_bindgen(js_name = shortestDeadline)]
    pub fn shortest_deadline(&self) -> Option<f64> {
        self.0.shortest_deadline().map(|span| span as f64)
    }

    #[wasm_bindgen(unchecked_return_type = "RaceTally")]
    pub fn tally(&self) -> Result<JsValue, JsValue> {
        host::to_js(&self.0.tally())
    }

    #[wasm_bindgen(js_name = tallyText)]
    pub fn tally_text(&self) -> String {
        self.0.tally().to_string()
    }

    #[wasm_bindgen(js_name = hasDrawn)]
    pub fn has_drawn(&self) -> bool {
        self.0.has_drawn()
    }

    #[wasm_bindgen(js_name = isProof)]
    pub fn is_proof(&self) -> bool {
        self.0.tally().is_proof()
    }

    #[wasm_bindgen(js_name = shortestBad)]
    pub fn shortest_bad(&self) -> Option<Vec<u8>> {
        self.0.shortest_bad().map(Vec::from)
    }
}

#[wasm_bindgen]
pub struct ProcessSchedule(Schedule);

#[wasm_bindgen]
impl ProcessSchedule {
    #[wasm_bindgen(constructor)]
    pub fn new(race: &ProcessRace) -> Result<Self, JsValue> {
        Schedule::new(&race.race, race.now).map(Self).map_err(refused)
    }

    #[wasm_bindgen(unchecked_return_type = "[client: number, ...replies: Uint8Array[]] | undefined")]
    pub fn need(&self) -> JsValue {
        question(self.0.need())
    }

    pub fn supply(&mut self, next: ProcessMove, number: u32, requests: &[u8]) -> Result<(), JsValue> {
        self.0.supply(next.actions(number, requests)).map_err(refused)
    }

    #[wasm_bindgen(js_name = shortestDeadline)]
    pub fn shortest_deadline(&self) -> Option<f64> {
        self.0.shortest_deadline().map(|span| span as f64)
    }

    #[wasm_bindgen(js_name = canMove)]
    pub fn can_move(&self, client: usize) -> bool {
        self.0.ready_clients() & (1 << client) != 0
    }

    pub fn step(&mut self, client: usize) -> Result<(), JsValue> {
        self.0.step(client).map_err(refused)
    }

    pub fn now(&self) -> f64 {
        self.0.now() as f64
    }

    #[wasm_bindgen(unchecked_return_type = "RaceEnding | null")]
    pub fn ending(&mut self) -> Result<JsValue, JsValue> {
        host::to_js(&self.0.ending().map_err(refused)?)
    }

    #[wasm_bindgen(js_name = setupSteps)]
    pub fn setup_steps(&self, client: &str) -> String {
        self.0.setup_steps(client)
    }
}

#[wasm_bindgen]
pub struct Handshakes(hosted::Handshakes);

#[wasm_bindgen]
impl Handshakes {
    #[wasm_bindgen(constructor)]
    pub fn new(now: f64) -> Self {
        Self(hosted::Handshakes::new(now as Millis))
    }

    pub fn connect(&mut self) -> u32 {
        self.0.connect().0
    }

    pub fn answer(&mut self, connection: u32, request: &[u8], is_fresh: bool) -> Option<Vec<u8>> {
        self.0.answer(ClientId(connection), &words_of(resp::frames(request).next()?), is_fresh)
    }
}

/// The client, and the reply to each of its steps so far.
fn question(need: Option<Need>) -> JsValue {
    let Some(Need { client, history }) = need else { return JsValue::UNDEFINED };
    let steps = history.iter().filter(|(next, _)| !matches!(next, Next::Handshake { .. }));
    let replies = steps.map(|(_, reply)| Uint8Array::from(&reply[..]).into());
    std::iter::once(JsValue::from(client)).chain(replies).collect::<Array>().into()
}

fn words_of(request: Frame) -> Vec<Bytes> {
    let word = |frame: Frame| if let Token::Bulk(word) = frame.token { Some(word.into()) } else { None };
    request.elements().filter_map(word).collect()
}

fn refused(fault: Fault) -> JsValue {
    host::with_field(host::refusal(&fault), "fault", host::to_js(&fault).unwrap_or_default())
}
