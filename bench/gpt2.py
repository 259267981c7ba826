"""The peer of bench/gpt2.lua: gpt2.py FOLDER PROMPT COUNT THREADS OUTPUT.

Continues the prompt greedily with transformers in float32, by its generate and by a bare loop, each
with the faster of its two kinds of attention. Saves their seconds, the ids, and the logits at every
position in OUTPUT, a .safetensors file.
"""

import sys
import time

import torch
import transformers
from safetensors.torch import save_file


def by_generate(model, prompt, count):
    mask = torch.ones_like(prompt)
    return model.generate(
        prompt, attention_mask=mask, max_new_tokens=count, do_sample=False, eos_token_id=None
    )


def by_loop(model, prompt, count):
    ids, cache = [prompt], None
    for _ in range(count):
        output = model(ids[-1], past_key_values=cache, use_cache=True, logits_to_keep=1)
        cache = output.past_key_values
        ids.append(output.logits.argmax(-1))
    return torch.cat(ids, 1)


def seconds_of(way, model, prompt, count):
    way(model, prompt, 4)
    started = time.perf_counter()
    ids = way(model, prompt, count)
    seconds = time.perf_counter() - started
    assert ids.numel() == prompt.numel() + count
    return seconds


@torch.inference_mode()
def main(folder, text, count, threads, output):
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.set_num_threads(int(threads))
    prompt = torch.tensor([transformers.GPT2Tokenizer.from_pretrained(folder).encode(text)])
    model = transformers.GPT2LMHeadModel.from_pretrained(folder, dtype=torch.float32)
    times = {by_generate: [], by_loop: []}
    for attention in ("eager", "sdpa"):
        model.set_attn_implementation(attention)
        for way, seconds in times.items():
            seconds.append(seconds_of(way, model, prompt, int(count)))
    results = {way.__name__: torch.tensor(min(seconds)) for way, seconds in times.items()}
    ids = by_generate(model, prompt, int(count))
    save_file({**results, "ids": ids[0], "logits": model(ids).logits[0]}, output)


if __name__ == "__main__":
    main(*sys.argv[1:])
