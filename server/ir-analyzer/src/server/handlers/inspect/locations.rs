//! Links and hovers for `loc(...)` and `!dbg`, and the text to dim.
//!
//! Invariant: a location's file name is only ever read as a local path, and a link is the `file:` URL of a file that exists.

use std::path::{Component, Path, PathBuf, Prefix};
use std::sync::Arc;

use ir_analyzer_ide::Markup;
use ir_analyzer_ide::links::LinkCache;
use ir_analyzer_ide::locations::{SourcePlace, location_at, same_source_line};
use ir_analyzer_ir::Document;
use ir_analyzer_ir::lines::whole_span;
use ir_analyzer_syntax::Span;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

use crate::server::handlers::AboutFile;
use crate::server::protocol::uri::file_path;
use crate::server::protocol::writer::ListWriter;
use crate::server::{Server, answer, compute};
use crate::transport::Json;

/// Clients ask for all of a file's links after each edit. Further down, the hover still links.
const MAX_LINKS: usize = 10_000;
/// How many names of files typing may leave behind, on top of as many as there were, before all are forgotten.
const SPARE_NAMES: usize = 16;

#[derive(Default)]
pub struct KeptLinks {
    /// Each target is written as JSON.
    cache: LinkCache<Arc<str>>,
    /// Those that the cache rests on.
    files: Option<SourceFiles>,
    names_when_fresh: usize,
}

#[derive(Serialize)]
struct SameLine {
    file: String,
    line: u32,
    ranges: Vec<Range>,
}

#[derive(Deserialize)]
pub struct WantedSource {
    /// The document whose locations name the file.
    uri: Url,
    file: PathBuf,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WantedNoise {
    text_document: TextDocumentIdentifier,
    /// The whole file if absent.
    range: Option<Range>,
}

pub async fn noise(server: &Server, WantedNoise { text_document, range }: WantedNoise) -> Result<Json> {
    let Some(revision) = server.revision(&text_document.uri) else { return Ok(Json::null()) };
    let document = revision.document().await?;
    answer(move || {
        let positions = revision.positions();
        let span = range.map_or_else(|| whole_span(&document), |range| positions.span(range));
        positions.ranges(ir_analyzer_ide::noise(&document, span))
    })
    .await
}

pub async fn links(server: &Server, about: AboutFile) -> Result<Json> {
    let uri = about.text_document.uri;
    let Some((revision, views)) = server.views(&uri) else { return Ok(Json::null()) };
    let document = revision.document().await?;
    compute(move || {
        views.links.with(|kept| {
            let (links, positions) = (kept.links(&document, &uri), revision.positions());
            let mut out = ListWriter::with_capacity(links.iter().map(|(_, target)| target.len() + 100).sum());
            for (span, target) in links {
                out.item().raw(r#"{"range":"#).range(positions.range(span)).raw(r#","target":"#).raw(target).raw("}");
            }
            out.finish()
        })
    })
    .await
}

impl KeptLinks {
    fn links(&mut self, document: &Document, uri: &Url) -> Vec<(Span, &Arc<str>)> {
        let max_names = 2 * self.names_when_fresh + SPARE_NAMES;
        let is_fresh = self.files.as_ref().is_none_or(|files| files.found.len() > max_names || files.have_changed());
        if is_fresh {
            *self = KeptLinks::default();
        }
        let files = self.files.get_or_insert_with(|| SourceFiles::near(uri));
        let address = |place| files.address(place).map(|url| json!(url).to_string().into());
        let links = self.cache.links(document, MAX_LINKS, address);
        if is_fresh {
            self.names_when_fresh = files.found.len();
        }
        links
    }
}

/// The hover of the location at `offset`.
pub fn describe(document: &Document, offset: u32, uri: &Url) -> Option<(Markup, Span)> {
    let (location, mut files) = (location_at(document, offset)?, SourceFiles::near(uri));
    Some((location.describe(|place| files.address(place).map(String::from))?, location.span))
}

pub async fn same_line(server: &Server, place: TextDocumentPositionParams) -> Result<Json> {
    let Some((revision, offset)) = server.locate(&place.text_document.uri, place.position) else {
        return Ok(Json::null());
    };
    let document = revision.document().await?;
    answer(move || {
        let (source, spans) = same_source_line(&document, offset)?;
        Some(SameLine { file: source.file.to_owned(), line: source.line, ranges: revision.positions().ranges(spans) })
    })
    .await
}

pub async fn find_source(WantedSource { uri, file }: WantedSource) -> Result<Json> {
    answer(move || find(&file, file_path(&uri).as_deref())).await
}

/// A relative name counts from wherever the compiler ran. The nearest folder above the document that has the file is taken.
struct SourceFiles {
    document: Option<PathBuf>,
    found: FxHashMap<String, Option<Url>>,
}

impl SourceFiles {
    fn near(uri: &Url) -> SourceFiles {
        SourceFiles { document: file_path(uri), found: FxHashMap::default() }
    }

    /// Whether one has been made, moved or deleted since it was looked for.
    fn have_changed(&self) -> bool {
        self.found.iter().any(|(name, url)| find(Path::new(name), self.document.as_deref()) != *url)
    }

    fn address(&mut self, place: SourcePlace) -> Option<Url> {
        if !self.found.contains_key(place.file) {
            self.found.insert(place.file.to_owned(), find(Path::new(place.file), self.document.as_deref()));
        }
        let mut url = self.found[place.file].clone()?;
        url.set_fragment(Some(&format!("L{},{}", place.line.max(1), place.column.max(1))));
        Some(url)
    }
}

fn find(name: &Path, document: Option<&Path>) -> Option<Url> {
    // On Windows, even a look at `\\host\share` would send the user's credentials to that host.
    if matches!(name.components().next(), Some(Component::Prefix(prefix)) if !matches!(prefix.kind(), Prefix::Disk(_)))
    {
        return None;
    }
    let path = if name.is_absolute() {
        Some(name.to_owned()).filter(|path| path.is_file())
    } else {
        document?.ancestors().skip(1).map(|folder| folder.join(name)).find(|path| path.is_file())
    };
    Url::from_file_path(path?.canonicalize().ok()?).ok()
}
