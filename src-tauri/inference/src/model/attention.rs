use std::sync::OnceLock;

use candle_core::{Device, Result, Tensor};
use candle_nn::ops::softmax_last_dim;
use rayon::prelude::*;

/// Hides from each of `count` new tokens those that come after it. A single token needs none.
pub fn causal_mask(count: usize) -> Result<Option<Tensor>> {
    let row = |token| (0..count).map(move |other| if other > token { f32::NEG_INFINITY } else { 0.0 });
    (count > 1).then(|| Tensor::from_vec((0..count).flat_map(row).collect(), (count, count), &Device::Cpu)).transpose()
}

/// `queries` is tokens x heads x head width, and `keys` and `values` are key heads x positions x head width.
/// Returns a row for each token.
pub fn attend(queries: &Tensor, keys: &Tensor, values: &Tensor, mask: Option<&Tensor>) -> Result<Tensor> {
    let (count, heads, head_width) = queries.dims3()?;
    let (group, known) = (heads / keys.dim(0)?, keys.dim(1)? - count);
    let queries = (queries * (head_width as f64).powf(-0.5))?.transpose(0, 1)?.contiguous()?;
    // Head by head, so that the scores stay in the processor's cache.
    let one = |head: usize| {
        let scores = queries.get(head)?.matmul(&keys.get(head / group)?.t()?)?;
        if let Some(mask) = mask {
            scores.slice_set(&(scores.narrow(1, known, count)? + mask)?, 1, known)?;
        }
        softmax_last_dim(&scores)?.matmul(&values.get(head / group)?)
    };
    let outputs: Result<Vec<Tensor>> = if mask.is_some() {
        (0..heads).into_par_iter().map(one).collect()
    } else {
        // Between the matrices of one token, these threads are still spinning and rayon's are asleep.
        let outputs: Vec<_> = (0..heads).map(|_| OnceLock::new()).collect();
        let work = |heads: std::ops::Range<usize>| heads.for_each(|head| _ = outputs[head].set(one(head)));
        candle_core::utils::barrier_pool().execute_chunked(heads, work);
        outputs.into_iter().filter_map(OnceLock::into_inner).collect()
    };
    Tensor::cat(&outputs?, 1)
}
