#pragma once

#include "job.hpp"

namespace cloom::cli {

/// What each -o asks for. The name is empty for the pipeline's output.
std::vector<Assignment> all_outputs_in(const Options& options);
/// Those that are no CSV files.
std::vector<Assignment> outputs_in(const Options& options);

/// The result that goes to an output.
Image result_for(const Assignment& output, const Pipeline::Results& results,
                 const EvaluateOptions& evaluation);

/// Computes the results together, and writes each to its file. No file is replaced before all are written.
void save_results(const Pipeline::Results& results, const std::vector<Assignment>& outputs, const Job& job,
                  const SaveOptions& saving);

/// The numbers of results that have no output. Throws if they are images. Lines of JSON name the
/// file and the frame that they come from.
std::string statistics_in(const Pipeline::Results& results, const Job& job, const std::string& file,
                          std::optional<std::int64_t> frame = {});

std::optional<int> quality_in(const Options& options);

}  // namespace cloom::cli
