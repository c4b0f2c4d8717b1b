//! Starts the server, and ends it: on `exit`, at the end of the input, or when the editor's process is gone.

use std::process::ExitCode;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use process_alive::State;
use tower_lsp::LspService;

use crate::cleanup::clean_up;
use crate::language::LanguageId;
use crate::project::Override;
use crate::server::Server;
use crate::server::handlers::logs::LogStore;
use crate::server::handlers::with_requests;
use crate::server::protocol::cancellable::CancellableWork;
use crate::server::scheduling::workspace::Workspace;
use crate::transport::{self, InputStyle, Output};
use crate::{STACK_BYTES, log};

const EDITOR_POLL_INTERVAL: Duration = Duration::from_secs(1);
const MAX_WAITING_THREADS: usize = 8;

#[derive(clap::Args)]
#[command(next_help_heading = "Server options")]
pub struct ServerOptions {
    /// Use standard input and output, which is also the default
    #[arg(long)]
    stdio: bool,
    /// How much to write to standard error
    #[arg(long, value_enum, default_value_t = log::Level::Info)]
    log: log::Level,
    /// Indent the JSON that is sent
    #[arg(long)]
    pretty: bool,
    /// How the input is cut into messages
    #[arg(long, value_enum, default_value_t = InputStyle::Standard)]
    input_style: InputStyle,
    /// Short for --input-style=delimited --pretty --log=verbose
    #[arg(long)]
    lit_test: bool,
}

pub fn run(
    options: &ServerOptions,
    is_trusted: bool,
    overrides: Vec<Override>,
    language: Option<LanguageId>,
) -> anyhow::Result<ExitCode> {
    log::start(if options.lit_test { log::Level::Verbose } else { options.log });
    log::info(format_args!("ir-analyzer {}", env!("CARGO_PKG_VERSION")));
    // The runtime's thread only wakes handlers. Its blocking pool is for what waits: tools, and the watch on slow jobs.
    let runtime = tokio::runtime::Builder::new_current_thread()
        .thread_stack_size(STACK_BYTES)
        .max_blocking_threads(MAX_WAITING_THREADS)
        .build()?;
    let handle = runtime.handle().clone();
    std::thread::spawn(move || runtime.block_on(std::future::pending::<()>()));
    let _context = handle.enter();
    let output = Output::start(options.pretty || options.lit_test);
    let server = LspService::build(|client| Server {
        workspace: Arc::new(Workspace::new(client.clone(), output.clone(), is_trusted, overrides)),
        logs: LogStore::default(),
        cancellable_work: Arc::new(CancellableWork::new(client.clone())),
        client,
        output: output.clone(),
        support: OnceLock::new(),
        language,
    });
    let (service, socket) = with_requests(server).finish();
    let style = if options.lit_test { InputStyle::Delimited } else { options.input_style };
    let has_shut_down = transport::serve(service, socket, style, &output);
    clean_up();
    output.finish()?;
    Ok(if has_shut_down? { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// An editor that crashes may leave our input open, if another of its children holds the pipe.
pub fn exit_with_editor(process: u32) {
    let state = move || process_alive::state(process.into());
    // From inside a container, the editor cannot be seen at all.
    if state() != State::Alive {
        return;
    }
    std::thread::spawn(move || {
        while state() != State::Dead {
            std::thread::sleep(EDITOR_POLL_INTERVAL);
        }
        clean_up();
        std::process::exit(1);
    });
}
