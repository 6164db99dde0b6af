//! What views ask of a lab. A query changes nothing, and does a bounded amount of work.

use resplay_core::browse::KeyQuery;
use resplay_core::{SourceFacts, SourceFault, explain_trial, split_words};
use resplay_lab::race::Trace;
use resplay_lab::transcript::race::Race;
use resplay_lab::{ScriptOrigin, cli};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::Lab;
use crate::host::{from_js, to_js};

#[derive(Deserialize, tsify::Tsify)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Query {
    SearchKeys { db: u8, filter: String, left: u32 },
    ListKeys { db: u8, filter: String, places: Vec<u32>, names: Vec<String>, opened: Option<String> },
    ExplainTrial { trial: String, instead: Option<String> },
    ComparedKeys,
    Disk,
    SnapshotFile,
    LogFile,
    ScriptStore,
    HasScript { sha: String },
    Library { name: String },
    SourceFacts { source: String },
    SourceFault { source: String },
    QuotedLua { text: String },
    CallsScript { line: String },
    OpenScript { origin: ScriptOrigin, files: Vec<(String, String)> },
    TimelineStep { number: usize },
    RaceTrace { race: Race, schedule: Vec<u8> },
    CommandTable,
    IsComplete { text: String },
    CommandCount { text: String },
    WordCount { text: String },
}

#[wasm_bindgen(typescript_custom_section)]
const ANSWERS: &str = "
export interface Answers {
  searchKeys: KeySearch;
  listKeys: KeyListing;
  explainTrial: PatternVerdict[];
  comparedKeys: KeyComparison;
  disk: DiskView;
  /** Each is empty if there is no such file. */
  snapshotFile: Uint8Array<ArrayBuffer>;
  logFile: Uint8Array<ArrayBuffer>;
  scriptStore: ScriptStore;
  hasScript: boolean;
  library: StoredLibrary | null;
  sourceFacts: SourceFacts;
  sourceFault: SourceFault | null;
  quotedLua: QuotedLua[];
  callsScript: boolean;
  openScript: OpenedScript | null;
  timelineStep: TimelineStep | null;
  /** There is none if the race cannot start. */
  raceTrace: RaceTrace | null;
  commandTable: CommandHelp[];
  /** False while a quote is open, so that Enter adds a line. */
  isComplete: boolean;
  /** As a terminal would find them. */
  commandCount: number;
  /** There is none if the quotes do not pair up. */
  wordCount: number | null;
}";

fn to_bytes(bytes: &[u8]) -> Result<JsValue, JsValue> {
    Ok(js_sys::Uint8Array::from(bytes).into())
}

#[wasm_bindgen]
impl Lab {
    #[wasm_bindgen(unchecked_return_type = "Answers[keyof Answers]")]
    pub fn query(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Query")] query: JsValue,
        port: Option<u16>,
    ) -> Result<JsValue, JsValue> {
        let server = self.0.server_at(port);
        match from_js(query)? {
            Query::SearchKeys { db, filter, left } => to_js(&server.search_keys(db, &filter, left)),
            Query::ListKeys { db, filter, places, names, opened } => {
                let opened = opened.as_deref();
                to_js(&server.list_keys(&KeyQuery {
                    db,
                    filter: &filter,
                    places: &places,
                    names: &names,
                    opened,
                }))
            }
            Query::ExplainTrial { trial, instead } => to_js(&explain_trial(&trial, instead.as_deref())),
            Query::ComparedKeys => to_js(&self.0.network().compared_keys()),
            Query::Disk => to_js(&server.disk_view()),
            Query::SnapshotFile => {
                to_bytes(&server.snapshot_file().map(|file| file.bytes).unwrap_or_default())
            }
            Query::LogFile => to_bytes(&server.log_as_one_file()),
            Query::ScriptStore => to_js(&server.script_store()),
            Query::HasScript { sha } => to_js(&server.has_script(sha.as_bytes())),
            Query::Library { name } => to_js(&server.library_named(name.as_bytes())),
            Query::SourceFacts { source } => to_js(&SourceFacts::of(source.as_bytes())),
            Query::SourceFault { source } => to_js(&SourceFault::find(source.as_bytes())),
            Query::QuotedLua { text } => to_js(&cli::QuotedLua::all_in(&text)),
            Query::CallsScript { line } => to_js(&self.0.calls_script(&line)),
            Query::OpenScript { origin, files } => {
                let mut by_name = cli::Files::new();
                by_name.extend(files);
                to_js(&self.0.open_script(&origin, &by_name))
            }
            Query::TimelineStep { number } => to_js(&self.0.step_at(number)),
            Query::RaceTrace { race, schedule } => to_js(&Trace::of(&race, &schedule).ok()),
            Query::CommandTable => to_js(&cli::command_table()),
            Query::IsComplete { text } => to_js(&cli::is_complete(&text)),
            Query::CommandCount { text } => to_js(&cli::Paste::read(&text).commands.len()),
            Query::WordCount { text } => to_js(&split_words(text.as_bytes()).ok().map(|words| words.len())),
        }
    }
}
