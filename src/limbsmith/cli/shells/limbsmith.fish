# Completion of limbsmith for fish.

function _limbsmith
    set -l words (commandline -opc)
    set -l word (commandline -ct | string trim -l -c \'\")
    set -l option (string match -r -- '^--[^=]*=' "$word")
    for line in (env _LIMBSMITH_COMPLETE=1 $words "$word" 2>/dev/null)
        set -l parts (string split \t -- $line)
        switch $parts[1]
            case plain
                printf '%s%s\t%s\n' "$option" $parts[2] "$parts[3]"
            case file
                printf '%s\n' "$option"(__fish_complete_path "$parts[2]")
            case dir
                printf '%s\n' "$option"(__fish_complete_directories "$parts[2]" '')
        end
    end
end

complete --command limbsmith --no-files --arguments '(_limbsmith)'
