import type { FileHandle } from "node:fs/promises";
import { z } from "zod";
import { architectureMetadata, configSchema, interleaveHeads, planTensors } from "./architecture.js";
import type { CatalogEntry } from "./catalog.js";
import { layOutGguf } from "./gguf-layout.js";
import { HubRefusal, readHubJson, streamHubFile, type Transfer } from "./hub.js";
import { encodedBytes, quantize, TENSOR_TYPES } from "./quantize.js";
import { readSafetensors } from "./safetensors.js";
import { vocabularyMetadata } from "./vocabulary.js";

const indexSchema = z.object({ weight_map: z.record(z.string(), z.string()) });

/** Writes a GGUF file from the publisher's safetensors as they download. The originals never touch the disk. */
export async function convertToGguf(entry: CatalogEntry, file: FileHandle, transfer: Transfer): Promise<void> {
  const { signal } = transfer;
  const config = configSchema.parse(await readHubJson(entry.repo, "config.json", signal));
  const { header, placed } = layOutGguf(
    {
      ...architectureMetadata(config),
      "general.name": ["string", entry.name],
      "general.file_type": ["u32", TENSOR_TYPES[entry.matrices].fileType],
      "general.quantization_version": ["u32", 2],
      ...vocabularyMetadata(await readHubJson(entry.repo, "tokenizer.json", signal), config, entry.pre),
      "tokenizer.chat_template": ["string", entry.template],
    },
    planTensors(config, entry.matrices),
  );
  await writeAt(file, header, 0);

  const width = config.hidden_size;
  const tensors = new Map(placed.map((tensor) => [tensor.source, tensor]));
  const total = placed.reduce((sum, { shape }) => sum + shape.reduce((bytes, size) => bytes * size, 2), 0);
  const unitOf = (name: string): number => (tensors.get(name)?.headRows ?? 1) * width;
  let done = 0;
  for (const shard of await listShards(entry.repo, signal)) {
    for await (const slab of readSafetensors(streamHubFile(entry.repo, shard, { signal }), unitOf)) {
      const tensor = tensors.get(slab.name);
      if (!tensor) continue;
      if (String(slab.shape) !== String(tensor.shape)) throw new Error(`${slab.name} does not match config.json`);
      const values = tensor.headRows ? interleaveHeads(slab.values, tensor.headRows, width) : slab.values;
      await writeAt(file, quantize(values, tensor.type), tensor.position + encodedBytes(tensor.type, slab.start));
      done += values.length * 2;
      transfer.onBytes?.(done, total);
    }
  }
  if (done !== total) throw new Error("some of the weights are missing");
}

async function listShards(repo: string, signal: AbortSignal): Promise<string[]> {
  try {
    const index = indexSchema.parse(await readHubJson(repo, "model.safetensors.index.json", signal));
    return [...new Set(Object.values(index.weight_map))];
  } catch (error) {
    if (error instanceof HubRefusal) return ["model.safetensors"];
    throw error;
  }
}

/** One write may take only part of the bytes, as on a disk that is filling up. */
async function writeAt(file: FileHandle, bytes: Uint8Array, position: number): Promise<void> {
  for (let done = 0; done < bytes.length; ) {
    done += (await file.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
  }
}
