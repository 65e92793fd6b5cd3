<?php

// A client of the PHPantom language server.

namespace Oracle;

use PhpParser\Node\Expr;
use RuntimeException;
use stdClass;

final class Phpantom
{
    /** @var resource */
    private $process;
    /** @var resource[] */
    private ?array $pipes = null;
    private int $id = 0;

    public function __construct(private string $root)
    {
        $this->process = proc_open(['phpantom_lsp'], [['pipe', 'r'], ['pipe', 'w'], ['null']], $this->pipes, $root);
        register_shutdown_function(fn () => proc_terminate($this->process));
        $this->ask('initialize', ['processId' => getmypid(), 'rootUri' => "file://$root",
            'capabilities' => [
                'window' => ['workDoneProgress' => true],
                'textDocument' => ['diagnostic' => new stdClass()],
            ]]);
        $this->send(['method' => 'initialized', 'params' => new stdClass()]);
        do {
            $m = $this->receive()['params'] ?? []; // until it has indexed the corpus
        } while (($m['value']['kind'] ?? '') !== 'end' || !str_contains($m['token'], 'full-index'));
    }

    private function send(array $message): void
    {
        $body = json_encode(['jsonrpc' => '2.0'] + $message, JSON_INVALID_UTF8_SUBSTITUTE);
        fwrite($this->pipes[0], 'Content-Length: ' . strlen($body) . "\r\n\r\n$body");
    }

    private function receive(): array
    {
        while ($header = trim((string) fgets($this->pipes[1]))) {
            if (stripos($header, 'content-length') === 0) {
                $size = (int) substr($header, 15);
            }
        }
        $size ??= throw new RuntimeException('phpantom_lsp stopped');
        $m = json_decode(stream_get_contents($this->pipes[1], $size), true);
        if (isset($m['method'], $m['id'])) {
            $this->send(['id' => $m['id'], 'result' => null]);
        }
        return $m;
    }

    private function ask(string $method, array $params): mixed
    {
        $this->send(['id' => ++$this->id, 'method' => $method, 'params' => $params]);
        do {
            $m = $this->receive();
        } while (isset($m['method']));
        return $m['result'] ?? null;
    }

    public function rows(string $file, string $text, Expr $use): array
    {
        $end = $use->name->getEndFilePos();
        $start = (int) strrpos($text, "\n", $end - strlen($text)) + 1;
        $column = strlen(mb_convert_encoding(substr($text, $start, $end - $start), 'UTF-16', 'UTF-8')) / 2;
        $answer = $this->ask('textDocument/definition', ['textDocument' => ['uri' => "file://$this->root/$file"],
            'position' => ['line' => $use->name->getStartLine() - 1, 'character' => $column]]) ?? [];
        $rows = [];
        foreach (isset($answer['uri']) ? [$answer] : $answer as $at) {
            $path = substr(rawurldecode($at['uri']), strlen("file://$this->root/"));
            $key = $path . ':' . $at['range']['start']['line'] + 1;
            foreach (Corpus::$memberAt[$key] ?? [] as [$kind, $name, $declaration]) {
                if ($kind === memberKind($use) && strcasecmp($name, $use->name) === 0) {
                    $rows[] = row($declaration);
                }
            }
        }
        return $rows;
    }
}
