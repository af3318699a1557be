// node --import ./examples/tracing/send-spans.js examples/refine-pid.js
// Sends a program's spans to the collector at OTEL_EXPORTER_OTLP_ENDPOINT, by default http://localhost:4318.
// npm install @opentelemetry/sdk-trace-node @opentelemetry/exporter-trace-otlp-http@0.223
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";

const provider = new NodeTracerProvider({ spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())] });
provider.register();
process.once("beforeExit", () => provider.shutdown().catch((error) => console.error(`Spans were lost: ${error}`)));
