/// Beyond the likeliest few, a small model's tokens are noise.
const CANDIDATES: usize = 40;
const TEMPERATURE: f32 = 0.6;
const TOP_P: f32 = 0.95;

pub struct Sampler {
    temperature: f32,
    top_p: f32,
    random: fastrand::Rng,
}

impl Sampler {
    pub fn new(temperature: Option<f32>, top_p: Option<f32>, seed: Option<u64>) -> Self {
        Self {
            temperature: temperature.unwrap_or(TEMPERATURE),
            top_p: top_p.unwrap_or(TOP_P),
            random: seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed),
        }
    }

    pub fn choose(&mut self, logits: &[f32]) -> u32 {
        let mut best: Vec<(u32, f32)> = (0..).zip(logits.iter().copied()).collect();
        let likelier = |a: &(u32, f32), b: &(u32, f32)| b.1.total_cmp(&a.1);
        if best.len() > CANDIDATES {
            best.select_nth_unstable_by(CANDIDATES, likelier);
            best.truncate(CANDIDATES);
        }
        best.sort_unstable_by(likelier);
        if self.temperature <= 0.0 {
            return best[0].0;
        }
        let running_total = |total: &mut f32, &(_, logit): &(u32, f32)| {
            *total += ((logit - best[0].1) / self.temperature).exp();
            Some(*total)
        };
        let totals: Vec<f32> = best.iter().scan(0.0, running_total).collect();
        let last = totals.len() - 1;
        let reaching = |total: f32| totals.partition_point(|&so_far| so_far < total).min(last);
        let nucleus = totals[reaching(totals[last] * self.top_p)];
        best[reaching(nucleus * self.random.f32())].0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shares(temperature: f32, top_p: f32) -> [u32; 3] {
        let mut sampler = Sampler::new(Some(temperature), Some(top_p), Some(1));
        let mut counts = [0f32; 3];
        (0..10_000).for_each(|_| counts[sampler.choose(&[0.1, 0.6, 0.3].map(f32::ln)) as usize] += 1.0);
        counts.map(|count| (count / 1000.0).round() as u32)
    }

    #[test]
    fn tokens_come_as_often_as_they_are_likely_within_the_nucleus() {
        assert_eq!(shares(1.0, 1.0), [1, 6, 3]);
        assert_eq!(shares(1.0, 0.8), [0, 7, 3]);
        assert_eq!(shares(0.5, 1.0), [0, 8, 2]);
        assert_eq!(shares(0.0, 1.0), [0, 10, 0]);
        assert_eq!(shares(1.0, 0.0), [0, 10, 0]);
    }
}
