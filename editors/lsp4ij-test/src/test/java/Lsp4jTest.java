import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.CodeActionContext;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.CodeLensParams;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializedParams;
import org.eclipse.lsp4j.InlayHintParams;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.MessageActionItem;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.ShowMessageRequestParams;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.WorkspaceFolder;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Starts the server by the LSP4IJ template's command, and talks to it through LSP4J, as LSP4IJ does. */
public final class Lsp4jTest implements LanguageClient {
    private static final Path CHECKOUT = Path.of(System.getProperty("checkout"));
    private static final String FAULTY = "checkout/src/main/kotlin/CheckoutModule.kt";
    private static final String PRICING = "pricing/src/main/kotlin/PricingModule.kt";

    @Rule
    public final TemporaryFolder temporary = new TemporaryFolder();
    private final BlockingQueue<PublishDiagnosticsParams> published = new LinkedBlockingQueue<>();
    private Path second;
    private Process process;
    private LanguageServer server;

    @Before
    public void start() throws Exception {
        Path first = copyOfSample("my shop");
        second = copyOfSample("second");
        Files.createDirectories(first.resolve(".gradle/koinlint"));
        Files.createSymbolicLink(first.resolve(".gradle/koinlint/koinlint"), CHECKOUT.resolve("target/debug/koinlint"));
        String command = JsonParser.parseString(Files.readString(CHECKOUT.resolve("editors/lsp4ij/template.json")))
            .getAsJsonObject().getAsJsonObject("programArgs").get("default").getAsString();
        process = new ProcessBuilder(Pattern.compile("\"[^\"]*\"|\\S+").matcher(command).results()
            .map(word -> word.group().replace("\"", "").replace("$PROJECT_DIR$", first.toString())).toList()).start();

        var launcher = LSPLauncher.createClientLauncher(this, process.getInputStream(), process.getOutputStream());
        launcher.startListening();
        server = launcher.getRemoteProxy();
        InitializeParams params = new InitializeParams();
        params.setCapabilities(new ClientCapabilities());
        params.setWorkspaceFolders(
            Stream.of(first, second).map(it -> new WorkspaceFolder(it.toUri().toString(), "shop")).toList());
        assertEquals("koinlint", server.initialize(params).get().getServerInfo().getName());
        server.initialized(new InitializedParams());
    }

    @After
    public void stop() {
        process.destroy();
    }

    @Test(timeout = 120_000)
    public void everyFeatureWorksInTheSecondFolder() throws Exception {
        var documents = server.getTextDocumentService();
        var faulty = new TextDocumentIdentifier(second.resolve(FAULTY).toUri().toString());
        var pricing = new TextDocumentIdentifier(second.resolve(PRICING).toUri().toString());
        var diagnostic = next(faulty).getDiagnostics().get(0);
        assertEquals("missing-binding", diagnostic.getCode().getLeft());
        var range = diagnostic.getRange();
        var actions =
            documents.codeAction(new CodeActionParams(faulty, range, new CodeActionContext(List.of(diagnostic))));
        assertTrue(actions.get().get(0).getRight().getEdit().getChanges().containsKey(faulty.getUri()));

        String fixed = Files.readString(second.resolve(PRICING)).replace("(named(\"eu\"))", "");
        documents.didOpen(new DidOpenTextDocumentParams(new TextDocumentItem(pricing.getUri(), "kotlin", 1, fixed)));
        assertEquals(List.of(), next(faulty).getDiagnostics());
        var providers = documents.definition(new DefinitionParams(faulty, range.getStart())).get().getLeft();
        assertEquals(pricing.getUri(), providers.get(0).getUri());
        var hover = documents.hover(new HoverParams(faulty, range.getStart())).get().getContents().getRight();
        assertTrue(hover.getValue().contains("pricingModule"));
        assertEquals("<Prices>",
            documents.inlayHint(new InlayHintParams(faulty, range)).get().get(0).getLabel().getLeft());
        var lens = documents.codeLens(new CodeLensParams(pricing)).get().get(1).getCommand();
        Location consumer = new Gson().fromJson(((JsonArray) lens.getArguments().get(2)).get(0), Location.class);
        assertEquals(List.of("Needed by Checkout", range), List.of(lens.getTitle(), consumer.getRange()));

        server.shutdown().get();
        server.exit();
        assertEquals(0, process.waitFor());
    }

    private Path copyOfSample(String name) throws IOException {
        Path sample = CHECKOUT.resolve("fixtures/sample");
        Path copy = temporary.getRoot().toPath().resolve(name);
        try (Stream<Path> files = Files.walk(sample)) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(sample.relativize(file)));
            }
        }
        return copy;
    }

    private PublishDiagnosticsParams next(TextDocumentIdentifier file) throws InterruptedException {
        PublishDiagnosticsParams next = published.take();
        return next.getUri().equals(file.getUri()) ? next : next(file);
    }

    @Override
    public void publishDiagnostics(PublishDiagnosticsParams diagnostics) {
        published.add(diagnostics);
    }

    @Override
    public void showMessage(MessageParams message) {
        System.err.println(message.getMessage());
    }

    @Override
    public void logMessage(MessageParams message) {
        showMessage(message);
    }

    @Override
    public CompletableFuture<MessageActionItem> showMessageRequest(ShowMessageRequestParams request) {
        throw new UnsupportedOperationException("the server asks nothing");
    }

    @Override
    public void telemetryEvent(Object event) {
        throw new UnsupportedOperationException("the server sends no telemetry");
    }
}
