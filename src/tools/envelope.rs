//! What `ark invoke` prints.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;

use super::{Failure, Reply};

/// The outcome of one call of `ark invoke`: `data` if `ok`, and otherwise `error`.
#[derive(Serialize, JsonSchema)]
pub struct Envelope {
    /// Rises when a field is removed or changes its meaning. New fields may appear within a version.
    #[schemars(range(min = 1, max = 1))]
    pub version: u32,
    pub tool: String,
    pub ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Reply>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Failure>,
}

impl Envelope {
    pub fn new(tool: String, outcome: Result<Reply, Failure>) -> Envelope {
        let (data, error) = outcome.map_or_else(|error| (None, Some(error)), |data| (Some(data), None));
        Envelope { version: 1, tool, ok: data.is_some(), data, error }
    }

    pub fn schema() -> schemars::Schema {
        SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<Envelope>()
    }
}
