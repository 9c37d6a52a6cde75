//! Rotary position embeddings.

use std::ops::Range;

use candle_core::{Device, Result, Tensor};
use candle_nn::rotary_emb::{rope, rope_i};

use super::{Family, File, Shape};
use crate::Fallible;

pub struct Rotation {
    frequencies: Vec<f32>,
    /// In GGUF files, Llama turns neighbouring values together, and Qwen those half a head apart.
    is_interleaved: bool,
}

/// The angles of some positions, repeated for each head.
pub struct Angles {
    cosines: Tensor,
    sines: Tensor,
    is_interleaved: bool,
}

impl Rotation {
    pub fn load(file: &mut File, shape: &Shape) -> Fallible<Self> {
        let stretch = file.rotation_stretch(shape)?;
        let divisors = match file.optional_vector("rope_freqs.weight")? {
            Some(divisors) => divisors.to_vec1()?,
            None => vec![1f32; shape.head_width / 2],
        };
        let frequencies = shape.frequencies().zip(divisors).map(|(frequency, divisor)| frequency / divisor / stretch);
        Ok(Self { frequencies: frequencies.collect(), is_interleaved: shape.family == Family::Llama })
    }

    pub fn angles(&self, positions: Range<usize>, heads: usize) -> Result<Angles> {
        let (count, pairs) = (positions.len(), self.frequencies.len());
        let angles = positions.flat_map(|position| self.frequencies.iter().map(move |each| each * position as f32));
        let angles = Tensor::from_vec(angles.collect(), (count, 1, pairs), &Device::Cpu)?;
        let repeated = |values: Tensor| values.broadcast_as((count, heads, pairs))?.reshape((count * heads, pairs));
        let (cosines, sines) = (repeated(angles.cos()?)?, repeated(angles.sin()?)?);
        Ok(Angles { cosines, sines, is_interleaved: self.is_interleaved })
    }
}

impl Angles {
    /// `heads` is tokens x heads x head width.
    pub fn turn(&self, heads: &Tensor) -> Result<Tensor> {
        // As one long head, since waking other threads for this would cost more than the work.
        let flat = heads.reshape((1, 1, (), heads.dim(2)?))?;
        let turn = if self.is_interleaved { rope_i } else { rope };
        turn(&flat, &self.cosines, &self.sines)?.reshape(heads.shape())
    }
}

impl Shape {
    /// Before any scaling.
    pub fn frequencies(&self) -> impl Iterator<Item = f32> {
        (0..self.head_width).step_by(2).map(|index| self.rotation_base.powf(-(index as f32) / self.head_width as f32))
    }
}
