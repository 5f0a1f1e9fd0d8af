//! Whose text gcc and clang reject. Line markers give pieces of a text names of their own, which errors then bear.

/// For each error, the file of its place, then those of the places that instantiated the template that it is in.
///
/// The compiler should run with `LC_ALL=C`, without warnings and without a limit on errors.
pub fn files_of_errors(stderr: &str) -> Vec<Vec<&str>> {
    let (mut errors, mut before) = (Vec::<Vec<&str>>::new(), Vec::new());
    let mut in_error = false;
    // Quoted source lines are indented.
    for line in stderr.lines().filter(|line| !line.starts_with(' ')) {
        let file = line.split(':').next().unwrap_or_default();
        if line.contains(": error: ") || line.contains(": fatal error: ") {
            errors.push([file].into_iter().chain(before.drain(..)).collect());
            in_error = true;
        } else if line.contains(": warning: ") {
            before.clear();
            in_error = false;
        } else if line.contains(":   required ") || line.contains(":   recursively required ") {
            // gcc names the cause before the error, clang after it.
            before.push(file);
        } else if line.contains("requested here")
            && let Some(error) = errors.last_mut().filter(|_| in_error)
        {
            error.push(file);
        } else if line.contains(": In ") {
            before.clear();
        }
    }
    errors
}
