//! Quantises a model's matrices.

use std::sync::atomic::{AtomicU64, Ordering};

use candle_core::quantized::ggml_file::qtensor_from_ggml;
use candle_core::quantized::{GgmlDType, QTensor};
use candle_core::{Device, Tensor};
use rayon::prelude::*;

use super::source::Source;
use crate::Fallible;
use crate::memory::{Footprint, resident_bytes, stored_bytes};
use crate::model::{Family, Matrix, Shape};

/// Four bits cost a model with fewer weights too much of the little that it knows.
const FEW_WEIGHTS: usize = 1_000_000_000;
/// About how many weights a thread holds unquantised.
const SLAB: usize = 1 << 21;

/// Each matrix with its kind, and its columns padded to whole blocks. Only these two kinds are fast on every processor.
fn layout(shape: &Shape) -> Vec<(Matrix, GgmlDType, usize)> {
    let matrices = shape.matrices();
    let is_small = matrices.iter().map(|matrix| matrix.rows * matrix.columns).sum::<usize>() < FEW_WEIGHTS;
    let place = |matrix: Matrix| {
        let is_delicate = !matrix.name.starts_with("blk.") || matrix.name.ends_with("attn_v");
        let kind = if is_small || is_delicate { GgmlDType::Q6K } else { GgmlDType::Q4K };
        let columns = matrix.columns.next_multiple_of(kind.block_size());
        (matrix, kind, columns)
    };
    matrices.into_iter().map(place).collect()
}

/// What the quantised model will take on disk, and in memory.
pub fn forecast(shape: &Shape) -> (u64, Footprint) {
    let (mut stored, mut resident) = (0, 0);
    for (matrix, kind, columns) in layout(shape) {
        stored += stored_bytes(kind, matrix.rows * columns);
        resident += resident_bytes(&matrix.name, kind, matrix.rows * columns);
    }
    (stored, Footprint::of(shape, resident))
}

pub fn matrices(source: &Source, shape: &Shape, progress: impl Fn(u64, u64)) -> Fallible<Vec<(String, QTensor)>> {
    let (total, done) = (forecast(shape).0, AtomicU64::new(0));
    let mut tensors = Vec::new();
    for (matrix, kind, columns) in layout(shape) {
        let is_turned =
            shape.family == Family::Llama && ["attn_q", "attn_k"].iter().any(|end| matrix.name.ends_with(end));
        let arrange = |rows: Tensor| if is_turned { interleave(&rows, shape.head_width) } else { Ok(rows) };
        let (weight, bias) = (format!("{}.weight", matrix.source), format!("{}.bias", matrix.source));
        let step = (SLAB / columns).max(1).next_multiple_of(shape.head_width);
        let quantise = |start: usize| {
            let rows = source.rows(&weight, &[matrix.rows, matrix.columns], start..matrix.rows.min(start + step))?;
            let rows = arrange(rows)?.pad_with_zeros(1, 0, columns - matrix.columns)?;
            let bytes = QTensor::quantize(&rows, kind)?.data()?.into_owned();
            done.fetch_add(bytes.len() as u64, Ordering::Relaxed);
            Ok(bytes)
        };
        let slabs: Fallible<Vec<_>> = (0..matrix.rows).into_par_iter().step_by(step).map(quantise).collect();
        let whole = qtensor_from_ggml(kind, &slabs?.concat(), vec![matrix.rows, columns], &Device::Cpu)?;
        tensors.push((format!("{}.weight", matrix.name), whole));
        if source.has(&bias) {
            let bias = arrange(source.rows(&bias, &[matrix.rows], 0..matrix.rows)?)?;
            tensors.push((format!("{}.bias", matrix.name), exact(&bias)?));
        }
        progress(done.load(Ordering::Relaxed), total);
    }
    Ok(tensors)
}

pub fn norms(source: &Source, shape: &Shape) -> Fallible<Vec<(String, QTensor)>> {
    let mut of_a_layer = vec![("attn_norm", "input_layernorm", shape.width)];
    of_a_layer.push(("ffn_norm", "post_attention_layernorm", shape.width));
    if shape.family == Family::Qwen3 {
        of_a_layer.push(("attn_q_norm", "self_attn.q_norm", shape.head_width));
        of_a_layer.push(("attn_k_norm", "self_attn.k_norm", shape.head_width));
    }
    let norm = |name: String, from: String, width| -> Fallible<_> {
        Ok((name + ".weight", exact(&source.rows(&(from + ".weight"), &[width], 0..width)?)?))
    };
    let mut tensors = vec![norm("output_norm".into(), "model.norm".into(), shape.width)?];
    for layer in 0..shape.layers {
        for (name, from, width) in &of_a_layer {
            tensors.push(norm(format!("blk.{layer}.{name}"), format!("model.layers.{layer}.{from}"), *width)?);
        }
    }
    Ok(tensors)
}

pub fn exact(vector: &Tensor) -> candle_core::Result<QTensor> {
    QTensor::quantize(&vector.flatten_all()?, GgmlDType::F32)
}

/// Puts the rows of a head that turn together side by side, as GGUF has them for Llama.
fn interleave(rows: &Tensor, head_width: usize) -> candle_core::Result<Tensor> {
    rows.reshape(((), 2, head_width / 2, rows.dim(1)?))?.transpose(1, 2)?.reshape(rows.shape())
}
