//! Reads just enough of a compiled Java class to tell whether it can start a program.
//!
//! The layout is that of chapter 4 of the Java Virtual Machine Specification.

const PUBLIC: u16 = 0x1;
const PRIVATE: u16 = 0x2;
const STATIC: u16 = 0x8;
/// The class-file version of Java 25, which also starts a `main` with no `static` or no arguments.
const RELAXED_MAIN: u16 = 69;

/// The better first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Main {
    /// `public static void main(String[])`.
    Classic,
    Relaxed,
}

pub struct Class {
    /// With its package, as the launcher wants it.
    pub name: String,
    pub parent: String,
    pub main: Option<Main>,
}

struct ByteCursor<'a>(&'a [u8]);

#[derive(Clone, Copy)]
enum Constant<'a> {
    Text(&'a [u8]),
    Class(u16),
    Other,
}

impl Class {
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let mut reader = ByteCursor(bytes.strip_prefix(b"\xca\xfe\xba\xbe")?);
        let [_minor, version] = reader.numbers()?;
        let constants = reader.constants()?;
        let text = |index: u16| match constants.get(usize::from(index))? {
            Constant::Text(text) => Some(*text),
            _ => None,
        };
        let class_name = |index: u16| match constants.get(usize::from(index))? {
            Constant::Class(name) => Some(String::from_utf8_lossy(text(*name)?).replace('/', ".")),
            _ => None,
        };
        let [_access, name, parent, interfaces] = reader.numbers()?;
        reader.take(2 * usize::from(interfaces))?;
        let (_fields, methods) = (reader.members()?, reader.members()?);
        let mains = methods.into_iter().filter_map(|[access, name, signature]| {
            let takes_arguments = text(signature)? == b"([Ljava/lang/String;)V";
            if text(name)? != b"main" {
                None
            } else if takes_arguments && access & (PUBLIC | STATIC) == PUBLIC | STATIC {
                Some(Main::Classic)
            } else {
                let fits = access & PRIVATE == 0 && (takes_arguments || text(signature)? == b"()V");
                (fits && version >= RELAXED_MAIN).then_some(Main::Relaxed)
            }
        });
        Some(Self { name: class_name(name)?, parent: class_name(parent)?, main: mains.min() })
    }
}

impl<'a> ByteCursor<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn numbers<const N: usize>(&mut self) -> Option<[u16; N]> {
        let bytes = self.take(2 * N)?;
        Some(std::array::from_fn(|at| u16::from_be_bytes([bytes[2 * at], bytes[2 * at + 1]])))
    }

    /// The constant pool, which counts from 1.
    fn constants(&mut self) -> Option<Vec<Constant<'a>>> {
        let [count] = self.numbers()?;
        let mut constants = vec![Constant::Other];
        while constants.len() < count.into() {
            let (tag, [first]) = (self.take(1)?[0], self.numbers()?);
            match tag {
                1 => constants.push(Constant::Text(self.take(first.into())?)),
                7 => constants.push(Constant::Class(first)),
                8 | 16 | 19 | 20 => constants.push(Constant::Other),
                15 => self.take(1).map(|_| constants.push(Constant::Other))?,
                // A long or a double takes two places.
                5 | 6 => self.take(6).map(|_| constants.extend([Constant::Other; 2]))?,
                _ => self.take(2).map(|_| constants.push(Constant::Other))?,
            }
        }
        Some(constants)
    }

    /// The access flags, name and signature of each field or method.
    fn members(&mut self) -> Option<Vec<[u16; 3]>> {
        let [count] = self.numbers()?;
        let member = |_| {
            let [access, name, signature, attributes] = self.numbers()?;
            for _ in 0..attributes {
                let [_name, high, low] = self.numbers()?;
                self.take(usize::from(high) << 16 | usize::from(low))?;
            }
            Some([access, name, signature])
        };
        (0..count).map(member).collect()
    }
}
