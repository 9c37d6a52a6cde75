//! Reads safetensors files a few rows at a time, where candle would map or load them whole.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use candle_core::{DType, Device, Tensor};
use safetensors::tensor::{Metadata, TensorInfo};

use crate::Fallible;

/// The format's own limit.
const HEADER_LIMIT: u64 = 100_000_000;

pub struct Source(HashMap<String, Place>);

struct Place {
    file: PathBuf,
    start: u64,
    info: TensorInfo,
}

impl Source {
    pub fn open(folder: &Path) -> Fallible<Self> {
        let mut places = HashMap::new();
        for entry in folder.read_dir()? {
            let path = entry?.path();
            if path.extension().is_none_or(|extension| extension != "safetensors") {
                continue;
            }
            let mut file = File::open(&path)?;
            let mut length = [0; 8];
            file.read_exact(&mut length)?;
            let length = u64::from_le_bytes(length).min(HEADER_LIMIT);
            let header: Metadata = serde_json::from_reader(std::io::BufReader::new(file.take(length)))
                .map_err(|error| format!("its weights are not a safetensors file: {error}"))?;
            for (name, info) in header.tensors() {
                let start = 8 + length + info.data_offsets.0 as u64;
                places.insert(name, Place { file: path.clone(), start, info: info.clone() });
            }
        }
        Ok(Self(places))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Some rows, as 32-bit floats, of a tensor that has to have these dimensions.
    pub fn rows(&self, name: &str, dimensions: &[usize], rows: Range<usize>) -> Fallible<Tensor> {
        let place = self.0.get(name).filter(|place| place.info.shape == dimensions);
        let place = place.ok_or_else(|| format!("it lacks the tensor {name} of dimensions {dimensions:?}"))?;
        let kind = DType::try_from(place.info.dtype)?;
        if !matches!(kind, DType::F32 | DType::F16 | DType::BF16) {
            return Err("its weights are quantised for another program".into());
        }
        let columns: usize = dimensions[1..].iter().product();
        let row_bytes = columns * kind.size_in_bytes();
        let mut bytes = vec![0; rows.len() * row_bytes];
        let mut file = File::open(&place.file)?;
        file.seek(SeekFrom::Start(place.start + (rows.start * row_bytes) as u64))?;
        file.read_exact(&mut bytes)?;
        Ok(Tensor::from_raw_buffer(&bytes, kind, &[rows.len(), columns], &Device::Cpu)?.to_dtype(DType::F32)?)
    }
}
