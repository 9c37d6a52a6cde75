use candle_core::quantized::QMatMul;
use candle_core::{Module, Result, Tensor};

use super::File;
use crate::Fallible;

/// A matrix, which may have been padded with zeros to whole quantisation blocks, and its bias.
#[derive(Clone)]
pub struct Linear {
    matrix: QMatMul,
    columns: usize,
    bias: Option<Tensor>,
}

impl Linear {
    pub fn load(file: &mut File, name: &str) -> Fallible<Self> {
        let weights = file.quantised(&format!("{name}.weight"))?;
        let columns = weights.shape().dims2()?.1;
        let bias = file.optional_vector(&format!("{name}.bias"))?;
        Ok(Self { matrix: QMatMul::from_qtensor(weights)?, columns, bias })
    }

    /// `input` has a row for each token.
    pub fn apply(&self, input: &Tensor) -> Result<Tensor> {
        let input = input.pad_with_zeros(1, 0, self.columns - input.dim(1)?)?;
        let output = self.matrix.forward(&input)?;
        match &self.bias {
            Some(bias) => output.broadcast_add(bias),
            None => Ok(output),
        }
    }

    pub fn rows(&self, indices: &[u32], width: usize) -> Result<Tensor> {
        let indices = Tensor::new(indices, &candle_core::Device::Cpu)?;
        self.matrix.embedding(&indices)?.narrow(1, 0, width)?.contiguous()
    }
}
