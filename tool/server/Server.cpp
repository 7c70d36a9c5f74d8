// One thread keeps the open files' text. Each analysis is a child process with a copy of it, so an
// edit cancels one by ending it, a crash costs one, and nothing builds up here.

#include "tool/server/Server.h"

#include "support/Files.h"
#include "support/Overlay.h"
#include "tool/options/Settings.h"
#include "tool/report/Report.h"
#include "tool/server/Analysis.h"
#include "tool/server/Wire.h"

#include <poll.h>
#include <unistd.h>

namespace dcu {
namespace {

enum ErrorCode {
  ParseError = -32700,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  ContentModified = -32801
};
constexpr int WholeTextSync = 1;
/// The protocol's messages are flat, and copying a deeper one would use up the stack.
constexpr int MostNesting = 64;

struct Document {
  std::string uri;
  std::string text;
  Json version;
  Analysis analysis;
  bool isStale = true;
  std::unique_ptr<BackgroundChild> job;
  /// Requests that are answered when the job ends.
  std::vector<Json> waiting;
};

auto keyOf(const Json &position) {
  return std::pair(position.at("line").get<int64_t>(), position.at("character").get<int64_t>());
}

bool touches(const Json &range, const Json &start, const Json &end) {
  return keyOf(range.at("start")) <= keyOf(end) && keyOf(start) <= keyOf(range.at("end"));
}

void reply(const Json &request, const Json &result) {
  Wire::send({{"id", request.at("id")}, {"result", result}});
}

void refuse(const Json &id, ErrorCode code, const std::string &message) {
  Wire::send({{"id", id}, {"error", {{"code", code}, {"message", message}}}});
}

/// The innermost one, with all that is said of just that range.
Json hoverAt(const Analysis &analysis, const Json &position) {
  Json best;
  for (const Json &hover : analysis.hovers) {
    if (!touches(hover["range"], position, position))
      continue;
    if (!best.is_null() && best["range"] == hover["range"])
      best["contents"]["value"] = best["contents"]["value"].get<std::string>() + "\n" +
                                  hover["contents"]["value"].get<std::string>();
    else if (best.is_null() || (keyOf(hover["range"]["start"]) >= keyOf(best["range"]["start"]) &&
                                keyOf(hover["range"]["end"]) <= keyOf(best["range"]["end"])))
      best = hover;
  }
  return best;
}

bool isOnLinesOf(const Json &range, const Json &diagnostic) {
  return touches(diagnostic["range"], {{"line", range.at("start").at("line")}, {"character", 0}},
                 {{"line", range.at("end").at("line")}, {"character", INT32_MAX}});
}

Json actionsIn(const Analysis &analysis, const Json &range) {
  Json actions = Json::array();
  for (const Json &action : analysis.actions)
    if (isOnLinesOf(range, action["diagnostics"][0]))
      actions.push_back(action);
  return actions;
}

bool hasUntriedFixIn(const Analysis &analysis, const Json &range) {
  return llvm::any_of(analysis.withUntriedFixes,
                      [&](const Json &diagnostic) { return isOnLinesOf(range, diagnostic); });
}

/// A header or a configuration may change outside the editor, as in a checkout.
void askToWatchFiles() {
  const Json watchers = {{{"globPattern", "**/*.{h,hh,hpp,hxx,cuh,hiph,inl,inc}"}},
                         {{"globPattern", "**/.dcu-lint.{yaml,yml}"}}};
  const Json registration = {{"id", "watch"},
                             {"method", "workspace/didChangeWatchedFiles"},
                             {"registerOptions", {{"watchers", watchers}}}};
  Wire::send({{"id", "watch"},
              {"method", "client/registerCapability"},
              {"params", {{"registrations", Json::array({registration})}}}});
}

class Server {
public:
  Server(Options options, const Analyzer &analyzer)
      : options(std::move(options)), analyzer(analyzer) {
    // Unsaved text is seldom seen twice.
    this->options.cacheResults = false;
  }

  bool run() {
    while (!hasExited) {
      startJobs();
      cancelled.clear();
      std::vector<pollfd> sources{{.fd = STDIN_FILENO, .events = POLLIN}};
      for (const auto &[path, document] : documents)
        sources.push_back({.fd = document.job ? document.job->descriptor() : -1, .events = POLLIN});
      poll(sources.data(), sources.size(), -1);
      // Input goes first, so that what an edit has outdated is not shown.
      if (sources.front().revents != 0) {
        hasExited = !wire.fill();
        while (const std::optional<std::string> message = hasExited ? std::nullopt : wire.take())
          receive(*message);
        continue;
      }
      for (const auto [source, entry] : llvm::zip(llvm::drop_begin(sources), documents))
        if (auto outcome = source.revents != 0 ? entry.second.job->receive() : std::nullopt)
          finish(entry.second, std::move(*outcome));
    }
    return isShutDown;
  }

private:
  void receive(const std::string &text) {
    bool isTooDeep = false;
    const Json message = Json::parse(
        text, [&](int depth, auto, auto &) { return !(isTooDeep |= depth > MostNesting); },
        /*allow_exceptions=*/false);
    if (!message.is_object() || isTooDeep)
      return refuse(nullptr, ParseError, "the message is not a JSON object");
    if (llvm::Error error = catchJsonFault([&] { handle(message); })) {
      const std::string why = toString(std::move(error));
      if (message.contains("id"))
        refuse(message["id"], InvalidParams, why);
    }
  }

  void handle(const Json &message) {
    const std::string method = message.value("method", "");
    if (method == "initialize") {
      canWatchFiles = message.value(
          Json::json_pointer(
              "/params/capabilities/workspace/didChangeWatchedFiles/dynamicRegistration"),
          false);
      reply(
          message,
          {{"serverInfo", {{"name", "dcu-lint"}, {"version", toolVersion().str()}}},
           {"capabilities",
            {{"textDocumentSync", {{"openClose", true}, {"change", WholeTextSync}, {"save", true}}},
             {"hoverProvider", true},
             {"codeActionProvider", true}}}});
    } else if (method == "initialized" && canWatchFiles) {
      askToWatchFiles();
    } else if (method == "shutdown") {
      isShutDown = true;
      reply(message, nullptr);
    } else if (method == "exit") {
      hasExited = true;
    } else if (method == "workspace/didChangeWatchedFiles") {
      for (const Json &change : message.at("params").at("changes"))
        outdateUsersOf(pathOf(change.at("uri").get<std::string>()));
    } else if (method.starts_with("textDocument/did")) {
      edit(method, message.at("params"));
    } else if (method == "textDocument/hover" || method == "textDocument/codeAction") {
      ask(message);
    } else if (message.contains("id") && !method.empty()) {
      refuse(message["id"], MethodNotFound, "dcu-lint does not answer " + method);
    }
  }

  void edit(const std::string &method, const Json &params) {
    const Json &named = params.at("textDocument");
    const std::string path = pathOf(named.at("uri").get<std::string>());
    const auto known = documents.find(path);
    if (method == "textDocument/didOpen" && !path.empty()) {
      documents[path] = {named["uri"], named.at("text"), named.value("version", Json())};
    } else if (known != documents.end() && method == "textDocument/didChange") {
      for (const Json &change : params.at("contentChanges"))
        known->second.text = change.at("text");
      known->second.version = named.value("version", Json());
      outdate(known->second);
    } else if (known != documents.end() && method == "textDocument/didSave") {
      // In a client that watches no files, this picks up what has changed on disk.
      known->second.isStale |= !known->second.job;
    } else if (known != documents.end() && method == "textDocument/didClose") {
      outdate(known->second);
      known->second.analysis = {};
      publish(known->second);
      documents.erase(known);
    }
    outdateUsersOf(path);
  }

  void outdateUsersOf(const std::string &path) {
    const std::string real = realPath(path);
    for (auto &[name, document] : documents)
      // A job that is running may have read the file for the first time.
      if (name != path && (document.job || isConfigPath(path) ||
                           llvm::is_contained(document.analysis.filesRead, real)))
        outdate(document);
  }

  void outdate(Document &document) {
    cancelled.push_back(std::move(document.job));
    document.isStale = true;
    for (const Json &request : std::exchange(document.waiting, {}))
      refuse(request["id"], ContentModified, "the file has changed");
  }

  void ask(const Json &request) {
    const Json &params = request.at("params");
    const auto known =
        documents.find(pathOf(params.at("textDocument").at("uri").get<std::string>()));
    if (known == documents.end())
      return reply(request, nullptr);
    Document &document = known->second;
    const bool isHover = request["method"] == "textDocument/hover";
    const Json answer = isHover ? hoverAt(document.analysis, params.at("position"))
                                : actionsIn(document.analysis, params.at("range"));
    if (!isHover && !document.job && hasUntriedFixIn(document.analysis, params.at("range")))
      document.isStale = true;
    if (document.isStale || document.job)
      document.waiting.push_back(request);
    else
      reply(request, answer);
  }

  void startJobs() {
    size_t running =
        llvm::count_if(documents, [](const auto &entry) { return entry.second.job != nullptr; });
    for (auto &[path, document] : documents) {
      if (!document.isStale || document.job || running >= options.jobs)
        continue;
      const bool triesFixes = llvm::any_of(document.waiting, [](const Json &request) {
        return request["method"] == "textDocument/codeAction";
      });
      const auto work = [&] {
        Overlay::Files unsaved;
        for (const auto &[name, other] : documents)
          unsaved[name] = other.text;
        const Overlay overlay(std::move(unsaved));
        return pack(analyzeForEditor(path, options, analyzer, triesFixes));
      };
      document.isStale = false;
      if (llvm::Error error = BackgroundChild::start(work).moveInto(document.job))
        finish(document, std::move(error));
      ++running;
    }
  }

  void finish(Document &document, llvm::Expected<std::string> outcome) {
    document.job.reset();
    std::vector<std::string> filesRead = std::move(document.analysis.filesRead);
    if (llvm::Error error =
            outcome ? unpack<Analysis>(*outcome).moveInto(document.analysis) : outcome.takeError())
      document.analysis = failedAnalysis("the analysis " + toString(std::move(error)));
    // An analysis that fails names no files, and a header may be what has to be mended.
    if (document.analysis.filesRead.empty())
      document.analysis.filesRead = std::move(filesRead);
    publish(document);
    for (const Json &request : std::exchange(document.waiting, {}))
      if (llvm::Error error = catchJsonFault([&] { ask(request); }))
        refuse(request["id"], InvalidParams, toString(std::move(error)));
  }

  static void publish(const Document &document) {
    Json params = {{"uri", document.uri}, {"diagnostics", document.analysis.diagnostics}};
    if (document.version.is_number())
      params["version"] = document.version;
    Wire::send({{"method", "textDocument/publishDiagnostics"}, {"params", params}});
  }

  Options options;
  const Analyzer &analyzer;
  Wire wire;
  /// By path.
  std::map<std::string, Document> documents;
  /// Ended only once their successors have started, since that takes a moment.
  std::vector<std::unique_ptr<BackgroundChild>> cancelled;
  bool canWatchFiles = false;
  bool isShutDown = false;
  bool hasExited = false;
};

} // namespace

bool serve(const Options &options, const Analyzer &analyzer) {
  return Server(options, analyzer).run();
}

} // namespace dcu
