name: sample
scenarios: [{id: echo, goals: [{id: say, input: hello}]}]
arms: {a: {command: [sh, agent.sh]}}
criteria: [{id: same, assertion: {equals: hello}}]
