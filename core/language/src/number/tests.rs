use super::*;

fn number(text: &str) -> Number {
    Number::parse(text).unwrap()
}

/// The same value, kept off the `i64` path.
fn slow(number: &Number) -> Number {
    Number(Repr::Big(Rc::new(Big { float: number.float().into_owned(), shortest: OnceCell::new() })))
}

#[test]
fn a_number_fits_in_two_words() {
    assert!(size_of::<Number>() <= 16);
}

#[test]
fn text_is_read_and_printed_without_an_exponent() {
    let printed = ["1.50", "007", "-0", ".5", "5.", "25e-1", "1e21", "1.5E-7", "1p4", "+inf", "-0.0e9"];
    let expected = ["1.5", "7", "-0", "0.5", "5", "2.5", "1000000000000000000000", "0.00000015", "16", "+Inf", "-0"];
    assert_eq!(printed.map(|text| number(text).to_string()), expected);
    for text in ["", ".", "1e", "1_0", "0x1", " 1", "--1", "1.2.3", "INF", "NaN", "1e99999999999"] {
        assert!(Number::parse(text).is_none(), "{text}");
    }
}

#[test]
fn the_digits_kept_from_parsing_are_the_shortest() {
    for text in ["0.1", "3.14", "-99.999", "1e-30", "123456789012345678901234567890.125", "1e99", "0.3e-90"] {
        assert_eq!(number(text).to_string(), slow(&number(text)).to_string());
    }
}

#[test]
fn precision_belongs_to_each_number() {
    assert_eq!(Number::from(1i64).divide(&3i64.into()).unwrap().to_string(), "0.33333333333333333334");
    assert_eq!(number("1").divide(&number("3")).unwrap().to_string().len(), 157);
    assert!(number("0.1").add(&number("0.2")).unwrap().equals(&number("0.3")));
    assert!(!number("1").subtract(&number("0.9")).unwrap().equals(&number("0.1")));
    assert!(Number::from_f64(0.1).unwrap().equals(&number("0.1")));
}

#[test]
fn the_integer_path_agrees_with_the_float_path() {
    let values = [0, 1, -1, 2, 7, -6, 3, 1 << 31, (1 << 53) - 1, -(1 << 53), i64::MAX, i64::MIN, i64::MAX - 1];
    let numbers: Vec<Number> = [53, 64, 512]
        .into_iter()
        .flat_map(|precision| values.into_iter().filter_map(move |value| Number::small(value, precision)))
        .collect();
    let shown =
        |result: Result<Number, NumberError>| result.map(|number| (number.to_string(), number.float().precision));
    for (a, b) in numbers.iter().flat_map(|a| numbers.iter().map(move |b| (a, b))) {
        for operation in [Number::add, Number::subtract, Number::multiply, Number::divide, Number::modulo] {
            assert_eq!(shown(operation(a, b)), shown(operation(&slow(a), &slow(b))), "{a:?} {b:?}");
        }
        assert_eq!(a.compare(b), slow(a).compare(&slow(b)));
        assert_eq!(a.hash_text(), slow(a).hash_text());
    }
}

#[test]
fn arithmetic_at_53_bits_is_the_hardware_s() {
    let values = [0.1, -0.3, 1.0, 3.0, 1e-17, 1.1102230246251565e-16, 1e100, -7.25e-100, 9007199254740993.0];
    for (a, b) in values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b))) {
        let (x, y) = (Float::from_f64(a), Float::from_f64(b));
        let results = [x.add(&y, 53), x.multiply(&y, 53), x.divide(&y, 53)];
        assert_eq!(results.map(|result| result.unwrap().to_f64()), [a + b, a * b, a / b]);
    }
    for text in ["5e-324", "2e-324", "3e-324", "1.7976931348623157e308", "1.8e308", "2.2250738585072011e-308"] {
        assert_eq!(number(text).to_f64(), text.parse::<f64>().unwrap());
    }
}

#[test]
fn huge_numbers_are_never_expanded() {
    let huge = number("1e99999999");
    assert!(!huge.is_printable());
    assert_eq!(huge.to_string(), "1.000e+99999999");
    assert_eq!(huge.add(&number("1")).unwrap_err(), NumberError::TooLarge);
    assert!(number("1e999999999").is_infinite());
    assert!(number("1e9999").is_printable());
}

#[test]
fn sets_see_ten_digits() {
    let texts = ["12345678901", "0.00001", "0.123456789012", "-5", "1e10"].map(|text| number(text).hash_text());
    assert_eq!(texts, ["1.23456789e+10", "1e-05", "0.123456789", "-5", "1e+10"]);
}
