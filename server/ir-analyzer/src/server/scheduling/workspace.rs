//! Keeps each open file's settings and dialects current.
//!
//! A file opens at once with its settings alone. One lane then loads the project's dialects, and the file is parsed again
//! if they change anything.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use dashmap::DashMap;
use ir_analyzer_dialects::Registry;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tower_lsp::Client;
use tower_lsp::lsp_types::notification::{DidChangeConfiguration, DidChangeWatchedFiles, Notification};
use tower_lsp::lsp_types::*;

use super::file::OpenFile;
use super::lane::Lane;
use super::pool::Pool;
use super::progress::Progress;
use super::samples::{Sample, Samples};
use crate::project::{Context, Loader, Override, Reporter, Setup, Trust, WATCHED_NAMES, mentions, stop_programs};
use crate::server::protocol::capabilities::Support;
use crate::server::protocol::notices::Notices;
use crate::server::protocol::uri::{file_name, file_path};
use crate::transport::Output;

const SECTION: &str = "ir-analyzer";

static LOADER: Pool = Pool::new(1);

pub struct Workspace {
    pub files: DashMap<Url, Arc<OpenFile>>,
    client: Client,
    notices: Arc<Notices>,
    /// Its first editor settings are the initialization options.
    context: Mutex<Context>,
    /// The context's folders, as the client names them.
    folders: Mutex<Vec<Url>>,
    /// Pulls of the settings are numbered, since their answers may come in any order.
    pulls_sent: AtomicU64,
    newest_pull_applied: AtomicU64,
    loader: Lane<Loader>,
    samples: Mutex<Samples>,
    /// Set while a reload waits in the lane, so that a burst of changes costs one.
    is_reload_due: AtomicBool,
}

impl Workspace {
    pub fn new(client: Client, output: Output, is_trusted: bool, overrides: Vec<Override>) -> Workspace {
        let trust = if is_trusted { Trust::Workspace } else { Trust::Nothing };
        Workspace {
            files: DashMap::new(),
            notices: Arc::new(Notices::new(client.clone(), output)),
            client,
            context: Mutex::new(Context { trust, overrides, ..Context::default() }),
            folders: Mutex::default(),
            pulls_sent: AtomicU64::new(0),
            newest_pull_applied: AtomicU64::new(0),
            loader: Lane::on(&LOADER),
            samples: Mutex::default(),
            is_reload_due: AtomicBool::new(false),
        }
    }

    pub fn initialize(&self, params: &Value) {
        let uris = match params["workspaceFolders"].as_array() {
            Some(folders) => folders.iter().map(|folder| &folder["uri"]).collect(),
            None => vec![&params["rootUri"]],
        };
        self.change_folder_list(&[], uris.into_iter().filter_map(|uri| uri.as_str()?.parse().ok()));
        let (options, mut context) = (&params["initializationOptions"], self.context.lock());
        context.trust = if options["trusted"] == true { Trust::Workspace } else { context.trust };
        context.editor_settings = vec![(None, options.clone())];
    }

    pub fn start(self: &Arc<Self>, support: Support) {
        self.notices.allow_progress(support.progress);
        let watchers = WATCHED_NAMES.map(|name| json!({ "globPattern": format!("**/{name}") }));
        let wanted = [
            (support.watch_files, DidChangeWatchedFiles::METHOD, json!({ "watchers": watchers })),
            (support.watch_settings, DidChangeConfiguration::METHOD, json!({ "section": SECTION })),
        ];
        for (_, method, options) in wanted.into_iter().filter(|(is_supported, ..)| *is_supported) {
            let client = self.client.clone();
            let registration =
                Registration { id: method.to_owned(), method: method.to_owned(), register_options: Some(options) };
            tokio::spawn(async move { client.register_capability(vec![registration]).await });
        }
        if support.pull_settings {
            self.pull_settings();
        }
    }

    /// Some editors kill the server instead of sending `exit`.
    pub fn shut_down(&self) {
        self.notices.fall_silent();
        stop_programs();
    }

    pub fn change_settings(self: &Arc<Self>, pushed: Value, support: Support) {
        let own = pushed.get(SECTION).cloned();
        if support.pull_settings {
            self.pull_settings();
        } else if let Some(values) = own {
            self.set_editor_settings(vec![(None, values)]);
        }
    }

    pub fn change_folders(self: &Arc<Self>, event: &WorkspaceFoldersChangeEvent, support: Support) {
        self.change_folder_list(&event.removed, event.added.iter().map(|folder| folder.uri.clone()));
        self.reload();
        if support.pull_settings {
            self.pull_settings();
        }
    }

    pub fn context(&self) -> Context {
        self.context.lock().clone()
    }

    pub fn reporter(&self) -> &dyn Reporter {
        &*self.notices
    }

    /// What a file starts with. This never waits for a program.
    pub fn first_setup(&self, uri: &Url) -> Setup {
        Setup::untaught(self.context.lock().configure(file_path(uri).as_deref(), &*self.notices))
    }

    pub fn progress(&self, uri: &Url) -> Progress {
        Progress::new(self.notices.clone(), file_name(uri))
    }

    /// With the project's dialects that `head`, the start of the log, mentions. This waits until they are loaded.
    pub fn registry_of_log(self: &Arc<Self>, uri: &Url, head: String) -> Arc<Registry> {
        let (workspace, (sender, loaded)) = (self.clone(), std::sync::mpsc::channel());
        if let Some(path) = file_path(uri) {
            self.loader.push(move |loader| {
                let (context, notices) = (workspace.context(), &*workspace.notices);
                let settings = context.configure(Some(&path), notices);
                let _ = sender.send(loader.set_up(&context, &path, settings, &|name| mentions(&head, name), notices));
            });
        } else {
            drop(sender);
        }
        loaded.recv().unwrap_or_else(|_| self.first_setup(uri)).registry
    }

    /// Loads what the file needs. This also notices changed project files, for clients that do not watch them.
    pub fn refresh(self: &Arc<Self>, uri: Url) {
        self.refresh_checking(uri, |workspace, uri| workspace.samples.lock().near(file_path(uri).as_deref()));
    }

    /// The same, but it reads the settings of every open file.
    pub fn refresh_after_save(self: &Arc<Self>, uri: Url) {
        let sample =
            |(uri, file): (Url, Arc<OpenFile>)| Some((file_path(&uri)?, file.revision().setup.settings.clone()));
        self.refresh_checking(uri, move |workspace, _| workspace.open_files().into_iter().filter_map(sample).collect());
    }

    fn refresh_checking(
        self: &Arc<Self>,
        uri: Url,
        samples: impl FnOnce(&Workspace, &Url) -> Vec<Sample> + Send + 'static,
    ) {
        let workspace = self.clone();
        self.loader.push(move |loader| {
            // An edit to `ir-analyzer.toml` shows as settings that differ from those in use.
            let context = workspace.context.lock().clone();
            let is_outdated =
                |(path, settings): &Sample| context.configure(Some(path), &*workspace.notices) != **settings;
            if loader.is_stale() || samples(&workspace, &uri).iter().any(is_outdated) {
                return workspace.reload();
            }
            if let Some(file) = workspace.files.get(&uri).map(|file| file.clone()) {
                workspace.set_up(loader, &uri, &file);
            }
        });
    }

    /// Reads all project files afresh.
    pub fn reload(self: &Arc<Self>) {
        if self.is_reload_due.swap(true, Ordering::SeqCst) {
            return;
        }
        let workspace = self.clone();
        self.loader.push(move |loader| {
            workspace.is_reload_due.store(false, Ordering::SeqCst);
            *loader = Loader::default();
            *workspace.samples.lock() = Samples::default();
            workspace.notices.forget_mended();
            workspace.open_files().iter().for_each(|(uri, file)| workspace.set_up(loader, uri, file));
        });
    }

    fn change_folder_list(&self, removed: &[WorkspaceFolder], added: impl Iterator<Item = Url>) {
        let mut folders = self.folders.lock();
        folders.retain(|uri| removed.iter().all(|folder| file_path(&folder.uri) != file_path(uri)));
        folders.extend(added.filter(|uri| file_path(uri).is_some()));
        self.context.lock().folders = folders.iter().filter_map(file_path).collect();
    }

    fn open_files(&self) -> Vec<(Url, Arc<OpenFile>)> {
        self.files.iter().map(|entry| (entry.key().clone(), entry.value().clone())).collect()
    }

    fn set_up(&self, loader: &mut Loader, uri: &Url, file: &OpenFile) {
        let (context, path) = (self.context.lock().clone(), file_path(uri));
        let settings = context.configure(path.as_deref(), &*self.notices);
        let Some(path) = path.filter(|_| file.language().has_dialects()) else {
            return file.set_up(Setup::untaught(settings));
        };
        let rope = file.revision().text.clone();
        let text = std::cell::LazyCell::new(|| Cow::from(&rope));
        let setup = loader.set_up(&context, &path, settings, &|name| mentions(&text, name), &*self.notices);
        self.samples.lock().add(&path, &setup.settings);
        let unused = setup.unused_dialects.clone();
        file.set_up(setup);
        // An edit that came meanwhile could not know which names to look out for.
        let newest = file.revision().text.clone();
        if !unused.is_empty() && !newest.is_instance(&rope) {
            let text = Cow::from(&newest);
            if unused.iter().any(|name| mentions(&text, name)) {
                self.set_up(loader, uri, file);
            }
        }
    }

    fn pull_settings(self: &Arc<Self>) {
        let workspace = self.clone();
        let number = self.pulls_sent.fetch_add(1, Ordering::Relaxed);
        let scopes = Vec::from_iter([None].into_iter().chain(self.folders.lock().iter().cloned().map(Some)));
        tokio::spawn(async move {
            let item = |scope_uri| ConfigurationItem { scope_uri, section: Some(SECTION.to_owned()) };
            if let Ok(values) = workspace.client.configuration(scopes.iter().cloned().map(item).collect()).await
                && workspace.newest_pull_applied.fetch_max(number, Ordering::Relaxed) <= number
            {
                let folders = scopes.iter().map(|scope| scope.as_ref().and_then(file_path));
                workspace.set_editor_settings(folders.zip(values).collect());
            }
        });
    }

    fn set_editor_settings(self: &Arc<Self>, layers: Vec<(Option<PathBuf>, Value)>) {
        self.context.lock().editor_settings.splice(1.., layers);
        self.reload();
    }
}
